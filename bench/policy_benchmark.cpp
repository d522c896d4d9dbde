// The CPU time of each policy alone: gathering its inputs and planning. It needs no device.
#include "cli/common_flags.hpp"
#include "io/stopwatch.hpp"
#include "measure/timed_case.hpp"
#include "scene/world.hpp"
#include "sweeps.hpp"

namespace shadowbench {
namespace {

void time_planning(benchmark::State& state, const Workload& workload, const PolicySource& source) {
  World world(workload.scenario);
  const std::unique_ptr<shadow_cache::Policy> policy = source.make();
  for (std::uint32_t frame = 0; frame < SWEEP_WARM_UP_FRAMES; ++frame, world.advance()) {
    policy->plan(policy_inputs(world.state()));
  }
  double redraws = 0;
  double texels = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const Stopwatch span;
    const shadow_cache::Plan& plan = policy->plan(policy_inputs(world.state()));
    state.SetIterationTime(span.seconds());
    redraws += static_cast<double>(plan.redraws.size());
    for (const shadow_cache::Redraw& redraw : plan.redraws) texels += static_cast<double>(redraw.rect.area());
    world.advance();
  }
  state.counters["redraws"] = {redraws, benchmark::Counter::kAvgIterations};
  state.counters["texels"] = {texels, benchmark::Counter::kAvgIterations};
  state.counters["policy_bytes"] = static_cast<double>(policy->bytes_kept());
}

void register_planning(const Arguments& arguments, const BenchmarkScenes& scenes) {
  constexpr std::int64_t MOST_MESHES = 204'800;
  for (const PolicySource& source : selected_policies(arguments, TIMED_POLICIES)) {
    register_sweeps(scenes, source.name + "/plan", MOST_MESHES,
                    [source](benchmark::State& state, const Workload& workload) {
                      time_planning(state, workload, source);
                    });
  }
}

}  // namespace
}  // namespace shadowbench

int main(int argc, char** argv) {
  using namespace shadowbench;
  return run_benchmarks(argc, argv, {cache_flag(TIMED_POLICIES)}, register_planning);
}
