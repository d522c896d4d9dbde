#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/result_output.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "report/ci_formats.hpp"
#include "report/files/report_files.hpp"

namespace shadowbench {
namespace {

Outcome run_report_command(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands(0, SIZE_MAX);
  const std::optional<std::string> history = arguments.text("history");
  const std::filesystem::path out = out_folder(arguments);
  std::vector<std::filesystem::path> inputs(operands.begin(), operands.end());
  if (inputs.empty() && !history) inputs.push_back(out);

  Results results = read_results(inputs, arguments.text("json").value_or(""));
  if (history) results.history = read_history(*history);
  if (inputs.empty() && results.history.machines.empty()) {
    print_text(arguments, results_text(results));
    throw InputError(fmt::format("{}: holds no readable history", printable(*history)));
  }

  std::string text = results_text(results);
  if (const auto folder = arguments.text("plots")) {
    const std::size_t plots = write_scaling_plots(*folder, results);
    if (plots == 0)
      throw InputError(
          "--plots: the results hold no workload at two sizes, and no sweep of a cache and none, so there is "
          "nothing to plot");
    text += fmt::format("Wrote {} scaling plots in {}.\n", plots, printable(*folder));
  }
  // Before the reports, so that an earlier result never stands beside a new page.
  write_json_result(arguments, results_json(results));
  print_text(arguments, text + fmt::format("Wrote {} and the CI formats beside it.\n",
                                           printable(write_reports(out, results).string())));
  return outcome_of(results);
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .operands = "[FILE or FOLDER ...]",
          .summary = "turn result files into one HTML page, JUnit, Markdown, CSV and dashboard formats",
          .example = "shadowbench report shard1 shard2 --history history --out out",
          .flags = {{"history", "DIR", "plot the trends in a folder that `run --history` filled"},
                    {"plots", "DIR", "also write each scaling and break-even plot there as an SVG file"},
                    out_flag(),
                    json_flag()},
          .run = run_report_command};
}

}  // namespace shadowbench
