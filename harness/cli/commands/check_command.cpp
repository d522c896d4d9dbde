#include <fmt/format.h>

#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/engine_flags.hpp"
#include "cli/result_output.hpp"
#include "io/errors.hpp"
#include "report/sections/check_report.hpp"

namespace shadowbench {
namespace {

Scenarios scenarios_to_check(const Arguments& arguments, Shard shard) {
  if (!arguments.operands(0, SIZE_MAX).empty() || !describes_scene(arguments))
    return load_scenarios(sharded(selected_files(arguments), shard), arguments);
  if (arguments.has("filter") || arguments.has("shard")) {
    throw InputError("--filter and --shard choose among files, and the scene flags describe one scene");
  }
  return {selected_scenario(arguments)};
}

Outcome run_check_command(const Arguments& arguments) {
  ProgressLine line;
  CheckOptions options = check_options(arguments, line);
  // Goldens that the user names may have been approved at this size. The shipped ones were not.
  options.skip_what_size_changes =
      arguments.operands(0, SIZE_MAX).empty() && !describes_scene(arguments) && !arguments.has("golden");
  if (arguments.has("no-goldens")) {
    options.goldens = GoldenUse::ignore;
    options.flags += " --no-goldens";
  }
  options.finished = [&](std::span<const ScenarioResult> entries) {
    line.erase();
    print_text(arguments, scenario_text(entries, arguments.has("explain")));
  };
  const std::optional<Shard> shard = selected_shard(arguments);
  const Scenarios scenarios = scenarios_to_check(arguments, shard.value_or(Shard()));
  if (selects_engine(arguments)) return run_engine_check(arguments, scenarios, options, line);

  Graphics graphics(device_options(arguments));
  const CheckResult result = check_shard(graphics, scenarios, options, shard);

  print_text(arguments, check_summary_text(result));
  keep_result(arguments, "check", check_json(result));
  if (!result.passed()) return Outcome::regressed;
  return result.tested() ? Outcome::passed : Outcome::undecided;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "[SCENE or FOLDER ...]",
      .summary = "compare every frame with an uncached twin, and the listed frames with goldens",
      .example = "shadowbench check --filter 'light-*' --cache precise --explain",
      .flags = joined_flags({{{"explain", "", "print each redraw's reason and culprit"},
                              filter_flag(),
                              {"shard", "I/N", "only part I of N of the selection, counted from 1"},
                              no_stir_flag(),
                              {"no-goldens", "", "leave goldens out, as when --size makes them all differ"}},
                             engine_flags("check"),
                             check_flags()}),
      .run = run_check_command};
}

}  // namespace shadowbench
