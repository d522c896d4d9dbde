#include "plugin/library.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <algorithm>
#include <cstring>
#include <span>

#include <fmt/format.h>
#include <shadow_cache/c_conversion.hpp>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

template <class Function>
void find_function(void* handle, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(handle, name));
  if (function != nullptr) return;
  throw PolicyError(fmt::format(
      "does not export {}; a plug-in defines the functions of <shadow_cache/plugin.h>, and includes it",
      name));
}

template <class Function>
void expect_success(PluginCall call, Function function) {
  shadow_cache_status status = SHADOW_CACHE_OK;
  try {
    status = function();
  } catch (const std::exception& error) {
    throw PolicyError(fmt::format("threw {} {}", in_quotes(error.what()), call.text()));
  } catch (...) {
    throw PolicyError(fmt::format("threw an exception {}", call.text()));
  }
  if (status == SHADOW_CACHE_OK) return;
  throw PolicyError(
      fmt::format("returned status {} ({}) {}", status, shadow_cache_status_name(status), call.text()));
}

template <class T>
std::span<const T> answered_array(const char* what, const T* first, std::uint32_t count, std::uint32_t limit,
                                  PluginCall call) {
  if (count > limit) {
    throw PolicyError(fmt::format("planned {} {} {}, and the limit is {}", count, what, call.text(), limit));
  }
  if (count > 0 && first == nullptr) {
    throw PolicyError(fmt::format("planned {} {} {}, and their array is null", count, what, call.text()));
  }
  return {first, count};
}

}  // namespace

std::string PluginCall::text() const {
  switch (stage) {
    case Stage::load:
      return "while it was loaded";
    case Stage::create:
      return "in shadow_cache_plugin_create";
    case Stage::update:
      return fmt::format("on frame {}", frame);
    case Stage::place_tiles:
      return fmt::format("while it placed the tiles of frame {}", frame);
    case Stage::destroy:
      return "in shadow_cache_plugin_destroy";
    default:
      return "while it was unloaded";
  }
}

std::string ending_text(int wait_status) {
  if (WIFEXITED(wait_status))
    return fmt::format("ended its process with exit code {}", WEXITSTATUS(wait_status));
  return fmt::format("crashed with signal {} ({})", WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
}

std::string hang_text(double timeout_seconds) {
  return fmt::format("hung for more than {} s (--timeout)", timeout_seconds);
}

PluginLibrary::PluginLibrary(const std::filesystem::path& file)
    // A bare name would be looked for among the system's libraries.
    : handle_(dlopen(absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL), dlclose) {
  if (!handle_) {
    std::string cause = dlerror();
    if (const std::string own = absolute(file).string() + ": "; cause.starts_with(own))
      cause.erase(0, own.size());
    throw PolicyError("cannot be loaded as a shared library: " + printable(cause));
  }
  decltype(&shadow_cache_plugin_version) version = nullptr;
  find_function(handle_.get(), "shadow_cache_plugin_version", version);
  if (const std::uint32_t theirs = version(); theirs != SHADOW_CACHE_PLUGIN_VERSION) {
    throw PolicyError(
        fmt::format("was built for version {} of the plug-in interface, and this program has version {}",
                    theirs, SHADOW_CACHE_PLUGIN_VERSION));
  }
  find_function(handle_.get(), "shadow_cache_plugin_create", create_);
  find_function(handle_.get(), "shadow_cache_plugin_update", update_);
  find_function(handle_.get(), "shadow_cache_plugin_destroy", destroy_);
  bytes_kept_ =
      reinterpret_cast<decltype(bytes_kept_)>(dlsym(handle_.get(), "shadow_cache_plugin_bytes_kept"));
  const auto declared = reinterpret_cast<decltype(&shadow_cache_plugin_abilities)>(
      dlsym(handle_.get(), "shadow_cache_plugin_abilities"));
  if (declared != nullptr) ability_bits_ = declared();
  if (abilities_of(ability_bits()).tiles)
    find_function(handle_.get(), "shadow_cache_plugin_place_tiles", place_tiles_);
}

void* PluginLibrary::create() const {
  void* policy = nullptr;
  expect_success({PluginCall::Stage::create}, [&] { return create_(&policy); });
  return policy;
}

void PluginLibrary::place_tiles(void* policy, const shadow_cache::TileFrame& frame,
                                std::uint32_t frame_number, std::span<shadow_cache::Tile> tiles) const {
  static_assert(sizeof(shadow_cache::TileRequest) == sizeof(shadow_cache_tile_request) &&
                sizeof(shadow_cache::Tile) == sizeof(shadow_cache_tile));
  std::ranges::fill(tiles, shadow_cache::Tile{});
  if (place_tiles_ == nullptr) return;
  const shadow_cache_tile_frame wishes = {
      frame.atlas, frame.size, static_cast<std::uint32_t>(frame.requests.size()),
      reinterpret_cast<const shadow_cache_tile_request*>(frame.requests.data())};
  expect_success({PluginCall::Stage::place_tiles, frame_number}, [&] {
    return place_tiles_(policy, &wishes, reinterpret_cast<shadow_cache_tile*>(tiles.data()));
  });
}

void PluginLibrary::update(void* policy, shadow_cache_frame& frame, std::uint32_t frame_number,
                           shadow_cache::Plan& plan) const {
  const PluginCall call{PluginCall::Stage::update, frame_number};
  if (!ability_bits_) {
    // It may hand the frame to an older copy of the library, which refuses any byte that it does not know.
    constexpr std::size_t KNOWN = offsetof(shadow_cache_frame, views);
    std::memset(reinterpret_cast<char*>(&frame) + KNOWN, 0, sizeof(frame) - KNOWN);
  }
  if (!abilities_of(ability_bits()).budget) frame.budget = {};
  shadow_cache_plan answer{.struct_size = sizeof(answer)};
  expect_success(call, [&] { return update_(policy, &frame, &answer); });
  plan.lists_casters = answer.lists_casters != 0;
  const std::span redraws =
      answered_array("redraws", answer.redraws, answer.redraw_count, MAX_PLUGIN_REDRAWS, call);
  const std::span casters = answered_array(
      "casters", answer.casters, plan.lists_casters ? answer.caster_count : 0, MAX_PLUGIN_CASTERS, call);
  plan.redraws.resize(redraws.size());
  std::ranges::transform(redraws, plan.redraws.begin(),
                         shadow_cache::converted_redraw<shadow_cache::Redraw, shadow_cache_redraw>);
  plan.casters.assign(casters.begin(), casters.end());
  const std::span late =
      answered_array("late views", answer.late, answer.late_count, MAX_PLUGIN_REDRAWS, call);
  plan.late.resize(late.size());
  std::ranges::transform(late, plan.late.begin(),
                         shadow_cache::converted_late_view<shadow_cache::LateView, shadow_cache_late_view>);
}

}  // namespace shadowbench
