#include "report/savings.hpp"
#include "report/sections/budget_report.hpp"
#include "report/sections/sweep_report.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace shadowbench {
namespace {

struct Processor {
  const char* name;
  std::optional<double> TimeRatios::* ratio;
};
constexpr std::array<Processor, 2> PROCESSORS = {{{"CPU", &TimeRatios::cpu}, {"GPU", &TimeRatios::gpu}}};

/// Sets the cell in a workload's column, in the row that starts with `words`. Either is added if it is new.
void set_workload_cell(Table& table, const std::vector<std::string>& words, const std::string& workload,
                       const std::string& cell) {
  auto column = std::find(table.headings.begin() + std::ssize(words), table.headings.end(), workload);
  if (column == table.headings.end()) column = table.headings.insert(column, workload);
  auto row = std::ranges::find_if(table.rows, [&words](const auto& cells) {
    return std::equal(words.begin(), words.end(), cells.begin());
  });
  if (row == table.rows.end()) row = table.rows.insert(row, words);
  for (std::vector<std::string>& cells : table.rows) cells.resize(table.headings.size());
  (*row)[static_cast<std::size_t>(column - table.headings.begin())] = cell;
}

/// A wrong atlas saves nothing, however quickly it was drawn.
bool ended_stale(const CaseResult& row) {
  return row.stale_texels.value_or(0) > 0;
}

/// Whether the ratio is below 1 by half a percent or more.
bool is_loss(double saving) {
  return saving > 0 && saving < 0.995;
}

std::string saving_cell(const CaseResult& row, std::optional<double> saving) {
  if (ended_stale(row)) return "stale";
  if (!saving) return "no work";
  return (is_loss(*saving) ? "loses " : "") + figure(*saving) + "×";
}

Table saving_table(const BenchResult& bench) {
  Table table{{"time", "cache", "recorder"}, 3};
  for (const Processor& processor : PROCESSORS) {
    for (const CaseResult& row : bench.cases) {
      const std::optional<TimeRatios> saving = bench.saving(row);
      if (!saving || row.id.is_uncached() || (processor.ratio == &TimeRatios::gpu && !row.gpu_us)) continue;
      set_workload_cell(table, {processor.name, row.id.cache, row.id.recorder}, row.id.workload,
                        saving_cell(row, (*saving).*processor.ratio));
    }
  }
  return table;
}

/// Empty if no cache lost.
std::string worst_loss(const BenchResult& bench, const Processor& processor) {
  std::string sentence;
  double least = 1;
  for (const CaseResult& row : bench.cases) {
    const double saving = (bench.saving(row).value_or(TimeRatios()).*processor.ratio).value_or(1);
    if (!is_loss(saving) || saving >= least || ended_stale(row)) continue;
    least = saving;
    sentence =
        fmt::format("The worst loss of {} time: on {}, {} with {} took {:.0f}% longer than no cache.",
                    processor.name, row.id.workload, row.id.cache, row.id.recorder, 100 / saving - 100);
  }
  return sentence;
}

Table recorder_gain_table(const BenchResult& bench) {
  Table table{{"time", "recorder"}, 2};
  for (const Processor& processor : PROCESSORS) {
    for (const CaseResult& row : bench.cases) {
      if (const auto ratio = bench.recorder_gain(row).value_or(TimeRatios()).*processor.ratio) {
        set_workload_cell(table, {processor.name, row.id.recorder}, row.id.workload, figure(*ratio) + "×");
      }
    }
  }
  return table;
}

}  // namespace

Passages saving_passages(const BenchResult& bench) {
  if (bench.sweep) return is_budget_sweep(*bench.sweep) ? budget_passages(bench) : sweep_passages(bench);
  const std::string_view mark = bench.record_only ? " (record only)" : "";
  Passages passages;
  if (bench.unplayed_frames > 0) {
    passages.push_back({fmt::format("These figures leave out the script's last {} frames: raise --seconds.",
                                    count_figure(bench.unplayed_frames))});
  }
  if (Table table = saving_table(bench); !table.rows.empty()) {
    passages.push_back(
        {fmt::format("Saving{}: the mean time of no cache with the same recorder, over this cache's. "
                     "Below 1×, the cache loses.",
                     mark),
         std::move(table)});
  }
  for (const Processor& processor : PROCESSORS) {
    if (std::string loss = worst_loss(bench, processor); !loss.empty()) passages.push_back({std::move(loss)});
  }
  if (std::ranges::any_of(bench.cases, [&bench](const CaseResult& row) { return !bench.saving(row); })) {
    passages.push_back({"A saving needs none timed with the same recorder: add none to --cache."});
  }
  if (Table table = recorder_gain_table(bench); !table.rows.empty()) {
    passages.push_back(
        {fmt::format("The recorder's gain{}, with no cache: the mean time of direct over this recorder's.",
                     mark),
         std::move(table)});
  }
  return passages;
}

}  // namespace shadowbench
