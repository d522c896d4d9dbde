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

class Host {
 public:
  explicit Host(std::filesystem::path file) : file_(std::move(file)) {}

  void answer_call() {
    const PluginCall call = channel_.receive_call(frame_);
    answer_.plan.clear();
    answer_.error.clear();
    try {
      obey(call);
    } catch (const PolicyError& failure) {
      answer_.error = failure.what();
    }
    channel_.send_answer(answer_);
  }

 private:
  void obey(PluginCall call) {
    switch (call.stage) {
      case PluginCall::Stage::load:
        library_.emplace(file_);
        break;
      case PluginCall::Stage::create:
        policy_ = library_->create();
        break;
      case PluginCall::Stage::update:
        library_->update(policy_, frame_, call.frame, answer_.plan);
        answer_.bytes_kept = library_->bytes_kept(policy_);
        break;
      case PluginCall::Stage::destroy:
        library_->destroy(policy_);
        break;
      case PluginCall::Stage::unload:
        library_.reset();
        break;
    }
  }

  std::filesystem::path file_;
  Channel channel_{HOST_DESCRIPTOR};
  std::optional<PluginLibrary> library_;
  void* policy_ = nullptr;
  shadow_cache_frame frame_{};
  PluginAnswer answer_;
};

}  // namespace

void serve_plugin(const std::filesystem::path& file) {
  if (fcntl(HOST_DESCRIPTOR, F_SETFD, FD_CLOEXEC) != 0) {
    throw InputError(
        fmt::format("{} is for the program's own use; pass a plug-in with --cache", HOST_ARGUMENT));
  }
  // What a plug-in prints just before it crashes is what its author most wants to read.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  try {
    for (Host host(file);;) host.answer_call();
  } catch (const ChannelBroken&) {
    return;
  }
}

}  // namespace shadowbench
