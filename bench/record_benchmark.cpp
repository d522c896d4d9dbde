// The CPU time to plan and record a frame, per workload, policy and recorder. Nothing is submitted.
#include <optional>

#include <fmt/format.h>

#include "cli/common_flags.hpp"
#include "measure/environment.hpp"
#include "measure/timed_case.hpp"
#include "sweeps.hpp"

namespace shadowbench {
namespace {

constexpr std::int64_t MOST_RECORDED_MESHES = 12'800;

void time_recording(benchmark::State& state, TimedCase timed) {
  for (std::uint32_t frame = 0; frame < SWEEP_WARM_UP_FRAMES; ++frame) timed.play_frame();
  CounterMeans totals{};
  for ([[maybe_unused]] const auto iteration : state) {
    const FrameSample sample = timed.play_frame();
    state.SetIterationTime(sample.cpu_us / 1e6);
    add_counters(totals, sample.counters);
  }
  for (std::size_t index = 0; index < totals.size(); ++index) {
    state.counters[std::string(COUNTER_NAMES.at(index))] = {totals.at(index),
                                                            benchmark::Counter::kAvgIterations};
  }
}

void register_bare_loop(Graphics& graphics, const BenchmarkScenes& scenes) {
  const auto run = [&graphics](benchmark::State& state, const Workload& workload) {
    TimedCase timed(graphics, workload.scenario, {built_in_policy(std::string(UNCACHED_POLICY))},
                    Execution::record_only);
    for (std::uint32_t frame = 0; frame < SWEEP_WARM_UP_FRAMES; ++frame) timed.time_bare_draws();
    for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(timed.time_bare_draws() / 1e6);
    state.counters["draws"] = static_cast<double>(direct_draws_per_frame(timed.state()));
  };
  register_sweeps(scenes, "bare_loop/record", MOST_RECORDED_MESHES, run, Motions::still);
}

void register_recording(Graphics& graphics, const Arguments& arguments, const BenchmarkScenes& scenes) {
  const Environment environment = current_environment(graphics);
  benchmark::AddCustomContext("device", environment.device);
  benchmark::AddCustomContext("driver", environment.driver);
  benchmark::AddCustomContext("shadowbench", environment.version + " " + environment.build_type);
  benchmark::AddCustomContext("validation", environment.validation ? "on" : "off");

  register_bare_loop(graphics, scenes);
  for (const CaseSpec& spec : all_cases(selected_policies(arguments, TIMED_POLICIES),
                                        selected_recorders(arguments, TIMED_RECORDERS))) {
    register_sweeps(scenes, fmt::format("{}/{}/record", spec.policy.name, recorder_name(spec.recorder)),
                    MOST_RECORDED_MESHES,
                    [&graphics, spec](benchmark::State& state, const Workload& workload) {
                      time_recording(state, {graphics, workload.scenario, spec, Execution::record_only});
                    });
  }
}

}  // namespace
}  // namespace shadowbench

int main(int argc, char** argv) {
  using namespace shadowbench;
  std::optional<Graphics> graphics;
  return run_benchmarks(
      argc, argv,
      joined_flags({{cache_flag(TIMED_POLICIES), recorder_flag(TIMED_RECORDERS)}, device_flags()}),
      [&graphics](const Arguments& arguments, const BenchmarkScenes& scenes) {
        register_recording(graphics.emplace(device_options(arguments)), arguments, scenes);
      });
}
