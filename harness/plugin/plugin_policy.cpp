#include "plugin/plugin_policy.hpp"

#include <unistd.h>
#include <cstdio>
#include <type_traits>

#include <fmt/format.h>

#include <shadow_cache/c_conversion.hpp>
#include "io/errors.hpp"
#include "io/text.hpp"
#include "plugin/library.hpp"
#include "plugin/supervisor.hpp"
#include "plugin/view_adapter.hpp"

namespace shadowbench {
namespace {

/// While one lives, standard output goes to standard error, so that a plug-in cannot print into the JSON.
class DivertedOutput {
 public:
  static std::shared_ptr<DivertedOutput> shared() {
    static std::weak_ptr<DivertedOutput> current;
    const std::shared_ptr<DivertedOutput> held =
        current.expired() ? std::make_shared<DivertedOutput>() : current.lock();
    current = held;
    return held;
  }

  DivertedOutput() : saved_(dup(STDOUT_FILENO)) { point_at(STDERR_FILENO); }
  DivertedOutput(const DivertedOutput&) = delete;
  DivertedOutput& operator=(const DivertedOutput&) = delete;
  ~DivertedOutput() {
    point_at(saved_);
    close(saved_);
  }

 private:
  static void point_at(int descriptor) {
    std::fflush(stdout);
    dup2(descriptor, STDOUT_FILENO);
  }

  int saved_;
};

/// A plug-in in this process for the length of one timed case.
class TimedPlugin {
 public:
  TimedPlugin(const std::string& file, const std::string& workload)
      : name_(printable(file)), case_id_(std::hash<std::string>()(file + '\0' + workload) | 1U) {
    if (const auto failure = earlier_failure(case_id_)) fail(*failure);
    call({PluginCall::Stage::load},
         [&](const PluginLibrary*) { library_ = std::make_unique<PluginLibrary>(file); });
  }
  TimedPlugin(const TimedPlugin&) = delete;
  TimedPlugin& operator=(const TimedPlugin&) = delete;
  ~TimedPlugin() {
    const PluginCallMark mark(case_id_, {PluginCall::Stage::unload});
    library_.reset();
  }

  [[nodiscard]] shadow_cache::Abilities abilities() const { return abilities_of(library_->ability_bits()); }

  template <class Function>
  std::invoke_result_t<Function, const PluginLibrary*> call(PluginCall what, Function function) const {
    const PluginCallMark mark(case_id_, what);
    try {
      return function(library_.get());
    } catch (const PolicyError& error) {
      fail(error.what());
    }
  }

 private:
  [[noreturn]] void fail(std::string_view failure) const {
    throw PolicyError(fmt::format("plug-in {} {}", name_, failure));
  }

  std::string name_;
  PluginCaseId case_id_;
  std::shared_ptr<DivertedOutput> diverted_ = DivertedOutput::shared();
  std::unique_ptr<PluginLibrary> library_;
};

class TimedPluginPolicy final : public shadow_cache::Policy {
 public:
  explicit TimedPluginPolicy(std::shared_ptr<const TimedPlugin> plugin)
      : plugin_(std::move(plugin)),
        policy_(plugin_->call({PluginCall::Stage::create},
                              [](const auto* library) { return library->create(); })) {}

  ~TimedPluginPolicy() override {
    plugin_->call({PluginCall::Stage::destroy}, [this](const auto* library) { library->destroy(policy_); });
  }

  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& inputs) override {
    shadow_cache::to_c(inputs, frame_);
    latest_ = {PluginCall::Stage::update, frames_++};
    plugin_->call(latest_,
                  [this](const auto* library) { library->update(policy_, frame_, latest_.frame, plan_); });
    return plan_;
  }

  void place_tiles(const shadow_cache::TileFrame& frame, std::span<shadow_cache::Tile> tiles) override {
    plugin_->call({PluginCall::Stage::place_tiles, frames_},
                  [&](const auto* library) { library->place_tiles(policy_, frame, frames_, tiles); });
  }

  [[nodiscard]] std::size_t bytes_kept() const override {
    return plugin_->call(latest_, [this](const auto* library) { return library->bytes_kept(policy_); });
  }

  [[nodiscard]] shadow_cache::Abilities abilities() const override { return plugin_->abilities(); }

 private:
  std::shared_ptr<const TimedPlugin> plugin_;
  void* policy_;
  std::uint32_t frames_ = 0;
  PluginCall latest_;
  shadow_cache_frame frame_{};
  shadow_cache::Plan plan_;
};

}  // namespace

PolicySource plugin_policy(const std::string& file, const PluginOptions& options) {
  if (std::error_code error; !std::filesystem::is_regular_file(file, error)) {
    throw InputError(
        fmt::format("plug-in {}: {}", printable(file), error ? error.message() : "not a regular file"));
  }
  try {
    probe_plugin(file, options);
  } catch (const PolicyError& error) {
    throw InputError(error.what());
  }
  return {.name = file,
          .make = [file, options] { return with_views(make_hosted_policy(file, options)); },
          .for_timing = [file](const std::string& workload) -> PolicyMaker {
            return [plugin = std::make_shared<const TimedPlugin>(file, workload)] {
              return with_views(std::make_unique<TimedPluginPolicy>(plugin));
            };
          }};
}

}  // namespace shadowbench
