#include "report/sections/gate_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/sections/bench_report.hpp"

namespace shadowbench {
namespace {

std::string ratio_figure(const std::optional<double>& ratio) {
  return ratio ? fmt::format("{:.3f}", *ratio) : "?";
}

std::vector<std::string> paired_cells(const PairedTimes& times) {
  return {
      figure(times.ours_us),     figure(times.theirs_us),
      ratio_figure(times.ratio), fmt::format("{} to {}", ratio_figure(times.low), ratio_figure(times.high)),
      ratio_figure(times.limit), std::to_string(times.pairs)};
}

}  // namespace

Table gate_table(const GateResult& result) {
  Table table{{"case", "verdict"}, 2};
  for (const GateCase& gated : result.cases) {
    std::vector<std::string> headings = {"case", "verdict"};
    std::vector<std::string> cells = {gated.id.name(), std::string(verdict_name(gated.verdict))};
    if (gated.times) {
      headings.insert(headings.end(), {"this µs", "other µs", "ratio", "interval", "limit", "pairs"});
      for (std::string& cell : paired_cells(*gated.times)) cells.push_back(std::move(cell));
    }
    for (const BudgetUse& use : gated.budgets) {
      headings.push_back(use.name);
      cells.push_back(count_figure(use.value));
      if (use.value != use.limit) cells.back() += fmt::format(" (limit {})", count_figure(use.limit));
    }
    if (headings.size() > table.headings.size()) table.headings = headings;
    if (gated.dearest) cells.front() += ", mean frame";
    table.rows.push_back(std::move(cells));
    if (!gated.dearest) continue;
    std::vector<std::string>& dearest = table.rows.emplace_back(paired_cells(*gated.dearest));
    dearest.insert(dearest.begin(), {gated.id.name() + ", dearest frame", ""});
  }
  for (std::vector<std::string>& row : table.rows) row.resize(table.headings.size());
  return table;
}

std::string gate_summary(const GateResult& result) {
  std::vector<std::string> counts;
  for (const std::string_view name : VERDICT_NAMES) {
    const auto count = std::count_if(result.cases.begin(), result.cases.end(), [name](const GateCase& gated) {
      return verdict_name(gated.verdict) == name;
    });
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name));
  }
  const Verdict verdict = result.verdict();
  return fmt::format("{} against {}: {}",
                     is_failure(verdict)        ? "FAILED"
                     : verdict == Verdict::pass ? "Passed"
                                                : "UNDECIDED",
                     printable(result.against), fmt::join(counts, ", "));
}

std::string gate_text(const GateResult& result) {
  std::string text =
      fmt::format("{}\n\n{}\n", environment_text(result.environment), terminal_table(gate_table(result)));
  for (const GateCase& gated : result.cases) {
    if (!gated.note.empty()) text += printable(gated.id.name() + ": " + gated.note) + "\n";
  }
  return text + fmt::format("{}, in {:.1f} s.\n", gate_summary(result), result.seconds);
}

std::string calibration_text(const Calibration& calibration) {
  Table table{{"added work", "trials", "pass", "slower", "undecided", "seconds each"}, 0};
  for (const CalibrationLevel& level : calibration.levels) {
    table.rows.push_back({fmt::format("{:g}%", 100 * level.added_work), std::to_string(level.trials()),
                          std::to_string(level.passed), std::to_string(level.slower),
                          std::to_string(level.undecided), figure(level.seconds / level.trials())});
  }
  // Counts, and not shares: ten trials out of ten is usual for a gate that errs one time in ten.
  std::string smallest = "none of those tried";
  for (const CalibrationLevel& level : calibration.levels) {
    if (level.added_work != calibration.smallest_detected) continue;
    smallest = fmt::format("{:g}%, in {} of {} trials", 100 * level.added_work, level.slower, level.trials());
  }
  const CalibrationLevel& unchanged = calibration.levels.front();
  return fmt::format(
      "{}\n{}, with a budget of {:g}%\n\n{}\nFalse alarms: {} of {} trials of unchanged code.\n"
      "Smallest slowdown detected: {}.\n"
      "Errors rarer than about 3 in {} can go unseen in so many trials; --trials adds more.\n",
      environment_text(calibration.environment),
      printable(fmt::to_string(fmt::join(calibration.cases, ", "))), 100 * calibration.budget,
      terminal_table(table), unchanged.slower, unchanged.trials(), smallest,
      std::max(unchanged.trials(), 3U));
}

}  // namespace shadowbench
