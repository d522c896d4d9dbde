#include "plugin/host.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <cstdio>
#include <optional>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "plugin/channel.hpp"
#include "plugin/library.hpp"

namespace shadowbench {
namespace {

/// Ends by throwing ChannelBroken.
[[noreturn]] void answer_calls(const std::filesystem::path& file) {
  Channel channel(HOST_DESCRIPTOR);
  std::optional<PluginLibrary> library;
  void* policy = nullptr;
  shadow_cache_frame frame{};
  shadow_cache::TileFrame wishes;
  PluginAnswer answer;
  while (true) {
    const PluginCall call = channel.receive_call(frame, wishes);
    answer.tiles.clear();
    answer.plan.clear();
    answer.error.clear();
    try {
      switch (call.stage) {
        case PluginCall::Stage::load:
          answer.ability_bits = library.emplace(file).ability_bits();
          break;
        case PluginCall::Stage::create:
          policy = library->create();
          break;
        case PluginCall::Stage::update:
          library->update(policy, frame, call.frame, answer.plan);
          answer.bytes_kept = library->bytes_kept(policy);
          break;
        case PluginCall::Stage::place_tiles:
          answer.tiles.resize(wishes.faces());
          library->place_tiles(policy, wishes, call.frame, answer.tiles);
          break;
        case PluginCall::Stage::destroy:
          library->destroy(policy);
          break;
        case PluginCall::Stage::unload:
          library.reset();
          break;
      }
    } catch (const PolicyError& failure) {
      answer.error = failure.what();
    }
    channel.send_answer(answer);
  }
}

}  // namespace

void serve_plugin(const std::filesystem::path& file) {
  if (fcntl(HOST_DESCRIPTOR, F_SETFD, FD_CLOEXEC) != 0) {
    throw InputError(
        fmt::format("{} is for the program's own use; pass a plug-in with --cache", HOST_ARGUMENT));
  }
  // What a plug-in prints just before it crashes is what its author most wants to read.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  try {
    answer_calls(file);
  } catch (const ChannelBroken&) {
    return;
  }
}

}  // namespace shadowbench
