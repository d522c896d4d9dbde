#include "cli/bench_flags.hpp"

#include "cli/check_flags.hpp"
#include "cli/common_flags.hpp"

namespace shadowbench {

std::vector<CaseSpec> selected_cases(const Arguments& arguments) {
  std::vector<PolicySource> policies = selected_policies(arguments, TIMED_POLICIES);
  if (const PlantedFault* fault = selected_fault(arguments)) {
    for (PolicySource& policy : policies) policy = fault->wrap(policy);
  }
  return all_cases(policies, selected_recorders(arguments, TIMED_RECORDERS));
}

std::vector<Flag> bench_flags() {
  return {cache_flag(TIMED_POLICIES),
          recorder_flag(TIMED_RECORDERS),
          {"record-only", "", "record frames without submitting them, for many quick CPU samples"},
          {"seconds", "S",
           "how long to sample a workload when --frames gives no number of timed frames (default 2)"},
          {"warm-up", "N", "untimed frames at the start, in which caches settle (default 4)"},
          {"bare-loop", "", "also time a bare loop of as many draw calls as none with direct makes"},
          blind_flag()};
}

BenchOptions bench_options(const Arguments& arguments, ProgressLine& line) {
  BenchOptions options;
  options.cases = selected_cases(arguments);
  options.execution = arguments.has("record-only") ? Execution::record_only : Execution::submit;
  options.frames = load_options(arguments).frames;
  options.seconds = arguments.number("seconds", 0.001, 86'400).value_or(options.seconds);
  options.warm_up = arguments.whole_number("warm-up", 1, 100'000).value_or(options.warm_up);
  options.bare_loop = arguments.has("bare-loop");
  options.progress = [&line](double done, std::string_view activity) { line.show(done, activity); };
  return options;
}

bool describes_motion(const Arguments& arguments) {
  return arguments.has("movers") || arguments.has("moving-lights");
}

std::vector<Workload> generated_workloads(const Arguments& arguments) {
  const GenerateOptions scene = generate_options(arguments);
  if (describes_motion(arguments)) return {workload_of(generate_scenario(scene, load_options(arguments)))};
  return standard_workloads(scene, load_options(arguments));
}

}  // namespace shadowbench
