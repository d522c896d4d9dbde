#include "cli/bench_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/engine_flags.hpp"
#include "cli/level_flags.hpp"
#include "cli/result_output.hpp"
#include "cli/sweep_flag.hpp"
#include "measure/view_bench.hpp"
#include "report/sections/bench_report.hpp"

namespace shadowbench {
namespace {

Outcome run_bench_command(const Arguments& arguments) {
  ProgressLine line;
  BenchOptions options = bench_options(arguments, line);
  const std::optional<SweptWorkloads> swept = selected_sweep(arguments);
  if (swept) options.sweep = swept->sweep;
  const std::vector<Workload> workloads =
      swept ? swept->workloads : std::vector{selected_workload(arguments)};
  if (selects_engine(arguments)) return run_engine_bench(arguments, workloads);

  supervise_timed_plugins(arguments);
  Graphics graphics(device_options(arguments));
  BenchResult result = bench_with_commands(graphics, workloads, options, arguments);
  if (!result.record_only && !swept && !arguments.has("no-view")) {
    line.show(1, "timing the lit view");
    result.view = time_view(graphics, workloads.front().scenario, options.seconds / 8);
    if (arguments.has("out"))
      result.picture = write_scene_picture(graphics, workloads.front().scenario, out_folder(arguments));
  }
  line.erase();

  print_text(arguments, bench_text(result));
  keep_result(arguments, "bench", bench_json(result));
  return result.passed() ? Outcome::passed : Outcome::regressed;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .operands = "[SCENE]",
          .summary = "time one workload under each listed policy with each listed recorder",
          .example = "shadowbench bench --movers 1 --cache none,precise --record-only",
          .flags = joined_flags({bench_flags(),
                                 {sweep_flag(),
                                  {"no-view", "", "leave out the timing of the lit pass and of cookie fills"},
                                  out_flag(),
                                  json_flag()},
                                 engine_flags("bench"),
                                 scene_flags(),
                                 device_flags()}),
          .run = run_bench_command};
}

}  // namespace shadowbench
