#include "report/savings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

Table saving_table(const BenchResult& bench) {
  Table table{{"time", "cache", "recorder"}, 3};
  for (const Processor& processor : PROCESSORS) {
    for (const CaseResult& row : bench.cases) {
      const std::optional<TimeRatios> saving = bench.saving(row);
      if (!saving || row.id.cache == "none" || (processor.ratio == &TimeRatios::gpu && !row.gpu_us)) continue;
      const std::optional<double>& ratio = (*saving).*processor.ratio;
      set_workload_cell(table, {processor.name, row.id.cache, row.id.recorder}, row.id.workload,
                        ended_stale(row) ? "stale"
                        : ratio          ? figure(*ratio) + "×"
                                         : "no work");
    }
  }
  return table;
}

/// A sentence for each cache and recorder that took longer than no cache.
std::vector<std::string> loss_sentences(const BenchResult& bench) {
  // A ratio above this is shown as 1.00.
  constexpr double EVEN = 0.9995;
  std::vector<std::pair<std::string, std::vector<std::string>>> losers;
  for (const Processor& processor : PROCESSORS) {
    for (const CaseResult& row : bench.cases) {
      const double ratio = (bench.saving(row).value_or(TimeRatios()).*processor.ratio).value_or(1);
      if (ratio >= EVEN || ratio <= 0 || ended_stale(row)) continue;
      const std::string loser = fmt::format("{} with {} took more {} time than no cache", row.id.cache,
                                            row.id.recorder, processor.name);
      auto entry = std::ranges::find(losers, loser, [](const auto& one) { return one.first; });
      if (entry == losers.end()) entry = losers.insert(entry, {loser, {}});
      entry->second.push_back(fmt::format("{}% on {}", figure(100 / ratio - 100), row.id.workload));
    }
  }
  std::vector<std::string> sentences;
  sentences.reserve(losers.size());
  for (const auto& [loser, workloads] : losers) {
    sentences.push_back(fmt::format("Loses: {}: {}.", loser, fmt::join(workloads, ", ")));
  }
  return sentences;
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
  const std::string_view mark = bench.record_only ? " (record only)" : "";
  Passages passages;
  if (Table table = saving_table(bench); !table.rows.empty()) {
    passages.push_back(
        {fmt::format("Saving{}: the mean time of no cache with the same recorder, over this cache's. "
                     "Below 1×, the cache loses.",
                     mark),
         std::move(table)});
  }
  for (std::string& sentence : loss_sentences(bench)) passages.push_back({std::move(sentence)});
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
