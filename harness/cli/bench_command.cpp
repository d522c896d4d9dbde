#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/progress_line.hpp"
#include "measure/bench.hpp"
#include "report/bench_report.hpp"

namespace shadowbench {
namespace {

Outcome run_bench_command(const Arguments& arguments) {
  BenchOptions options;
  options.cases =
      all_cases(selected_policies(arguments, TIMED_POLICIES), selected_recorders(arguments, TIMED_RECORDERS));
  options.execution = arguments.has("record-only") ? Execution::record_only : Execution::submit;
  options.frames = load_options(arguments).frames;
  options.seconds = arguments.number("seconds", 0.001, 86'400).value_or(options.seconds);
  options.warm_up = arguments.whole_number("warm-up", 1, 100'000).value_or(options.warm_up);
  options.bare_loop = arguments.has("bare-loop");
  const Workload workload = workload_of(selected_scenario(arguments));

  Graphics graphics(device_options(arguments));
  ProgressLine line;
  options.progress = [&line](double done, std::string_view activity) { line.show(done, activity); };
  const BenchResult result = run_bench(graphics, {&workload, 1}, options);
  line.erase();

  print_text(arguments, bench_text(result));
  write_json_result(arguments, bench_json(result));
  return result.passed() ? Outcome::passed : Outcome::regressed;
}

}  // namespace

Command bench_command() {
  return {
      .name = "bench",
      .operands = "[SCENE]",
      .summary = "time one workload under each listed policy with each listed recorder",
      .example = "shadowbench bench --movers 1 --cache none,precise --record-only",
      .flags = joined_flags(
          {{cache_flag(TIMED_POLICIES),
            recorder_flag(TIMED_RECORDERS),
            {"record-only", "", "record frames without submitting them, for many quick CPU samples"},
            {"seconds", "S", "how long to sample when --frames gives no number of timed frames (default 2)"},
            {"warm-up", "N", "untimed frames at the start, in which caches settle (default 4)"},
            {"bare-loop", "", "also time a bare loop of as many draw calls as none with direct makes"},
            json_flag()},
           scene_flags(),
           device_flags()}),
      .run = run_bench_command};
}

}  // namespace shadowbench
