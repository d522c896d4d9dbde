#include "check/selftest.hpp"
#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "report/check_report.hpp"

namespace shadowbench {
namespace {

Outcome run_selftest_command(const Arguments& arguments) {
  std::vector<PlantedFault> faults;
  for (const std::string& name : arguments.list("blind")) faults.push_back(fault_named("blind", name));
  if (faults.empty()) faults.assign(planted_faults().begin(), planted_faults().end());
  if (arguments.has("list")) {
    print_text(arguments, fault_list_text(faults));
    write_json_result(arguments, fault_list_json(faults));
    return Outcome::passed;
  }
  const Scenarios scenarios = load_scenarios(selected_files(arguments), arguments);

  Graphics graphics(device_options(arguments));
  ProgressLine line;
  const SelftestResult result =
      run_selftest(graphics, scenarios, faults,
                   [&line](double done, std::string_view scenario) { line.show(done, scenario); });
  line.erase();

  print_text(arguments, selftest_text(result));
  keep_result(arguments, "selftest.json", selftest_json(result));
  return result.passed() ? Outcome::passed : Outcome::regressed;
}

}  // namespace

Command selftest_command() {
  return {.name = "selftest",
          .operands = "[SCENE or FOLDER ...]",
          .summary = "show that the scenarios catch each planted cache fault",
          .example = "shadowbench selftest --blind models,pixels",
          .flags = joined_flags({{{"blind", "LIST", "only these faults (default: all)"},
                                  {"list", "", "say what each fault does, and play nothing"},
                                  filter_flag(),
                                  out_flag(),
                                  json_flag()},
                                 device_flags()}),
          .run = run_selftest_command};
}

}  // namespace shadowbench
