#include <algorithm>

#include <fmt/ranges.h>

#include "check/faults/selftest.hpp"
#include "check/stirring.hpp"
#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/engine_flags.hpp"
#include "cli/result_output.hpp"
#include "io/errors.hpp"
#include "report/sections/check_report.hpp"

namespace shadowbench {
namespace {

std::vector<PlantedFault> faults_to_plant(const Arguments& arguments) {
  std::vector<PlantedFault> faults;
  for (const std::string& name : arguments.list("blind")) faults.push_back(fault_named("blind", name));
  if (faults.empty()) faults.assign(planted_faults().begin(), planted_faults().end());
  if (!arguments.has("cache")) return faults;

  std::vector<PlantedFault> moved;
  for (const std::string& name : arguments.list("cache")) {
    std::ranges::move(faults_moved_to(choose("cache", name, CACHING_POLICIES), faults),
                      std::back_inserter(moved));
  }
  if (moved.empty()) throw InputError("--cache: those policies can have none of the faults of --blind");
  return moved;
}

Outcome run_selftest_command(const Arguments& arguments) {
  if (selects_engine(arguments)) return run_engine_selftest(arguments);
  const std::vector<PlantedFault> faults = faults_to_plant(arguments);
  if (arguments.has("list")) {
    const std::vector<FaultDescription> listed(faults.begin(), faults.end());
    print_text(arguments, fault_list_text(listed));
    write_json_result(arguments, fault_list_json(listed));
    return Outcome::passed;
  }
  Scenarios scenarios = load_scenarios(selected_files(arguments), arguments);
  for (std::shared_ptr<const Scenario>& scenario : scenarios) {
    if (!arguments.has("no-stir")) scenario = stirring_for(scenario, false).played;
  }

  Graphics graphics(device_options(arguments));
  ProgressLine line;
  const SelftestResult result =
      run_selftest(graphics, scenarios, faults,
                   [&line](double done, std::string_view scenario) { line.show(done, scenario); });
  line.erase();

  print_text(arguments, selftest_text(result));
  keep_result(arguments, "selftest", selftest_json(result));
  return result.passed() ? Outcome::passed : Outcome::regressed;
}

}  // namespace

Command selftest_command() {
  return {.name = "selftest",
          .operands = "[SCENE or FOLDER ...]",
          .summary = "show that the scenarios catch each planted cache fault",
          .example = "shadowbench selftest --blind models,pixels",
          .flags = joined_flags(
              {{{"blind", "LIST", "only these faults (default: all)"},
                {"cache", "LIST",
                 fmt::format("plant every fault that they can have in {} or {} (default: each fault in one)",
                             fmt::join(CACHING_POLICIES.begin(), CACHING_POLICIES.end() - 1, ", "),
                             CACHING_POLICIES.back())},
                {"list", "", "name each fault and say what it does, and play nothing"},
                filter_flag(),
                no_stir_flag(),
                out_flag(),
                json_flag()},
               engine_flags("selftest"),
               device_flags()}),
          .run = run_selftest_command};
}

}  // namespace shadowbench
