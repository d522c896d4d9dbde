#include <charconv>

#include <fmt/core.h>

#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "report/check_report.hpp"

namespace shadowbench {
namespace {

std::optional<Shard> selected_shard(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("shard");
  if (!text) return std::nullopt;
  Shard shard{0, 0};
  const char* end = text->data() + text->size();
  const char* rest = std::from_chars(text->data(), end, shard.index).ptr;
  if (*rest == '/') rest = std::from_chars(rest + 1, end, shard.count).ptr;
  if (rest != end || shard.index < 1 || shard.index > shard.count) {
    throw InputError(fmt::format("--shard: {} is not I/N with I from 1 to N, such as 2/4", in_quotes(*text)));
  }
  return shard;
}

Scenarios scenarios_to_check(const Arguments& arguments, Shard shard) {
  if (!arguments.operands(0, SIZE_MAX).empty() || !describes_scene(arguments)) {
    return load_scenarios(sharded(selected_files(arguments), shard), arguments);
  }
  if (arguments.has("filter") || arguments.has("shard")) {
    throw InputError("--filter and --shard choose among files, and the scene flags describe one scene");
  }
  return {selected_scenario(arguments)};
}

Outcome run_check_command(const Arguments& arguments) {
  ProgressLine line;
  CheckOptions options = check_options(arguments, line);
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

  Graphics graphics(device_options(arguments));
  CheckResult result = check_scenarios(graphics, scenarios, options);
  const Environment environment = current_environment(graphics);
  result.version = environment.version;
  result.build_type = environment.build_type;
  result.cpu = environment.cpu;
  result.shard = shard;

  print_text(arguments, check_summary_text(result));
  write_json_result(arguments, check_json(result));
  return result.passed() ? Outcome::passed : Outcome::regressed;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "[SCENE or FOLDER ...]",
      .summary = "compare every frame with an uncached twin, and the listed frames with goldens",
      .example = "shadowbench check scenes --filter 'light-*' --cache precise --explain",
      .flags = joined_flags({{{"explain", "", "print each redraw's reason and culprit"},
                              filter_flag(),
                              {"shard", "I/N", "only part I of N of the selection, counted from 1"},
                              {"no-goldens", "", "leave goldens out, as when --size makes them all differ"}},
                             check_flags()}),
      .run = run_check_command};
}

}  // namespace shadowbench
