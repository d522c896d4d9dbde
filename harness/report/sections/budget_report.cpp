#include "report/sections/budget_report.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/sections/age_report.hpp"

namespace shadowbench {
namespace {

bool limits_work(const SceneSummary& scene) {
  return scene.budget_faces > 0 || scene.budget_draws > 0;
}

/// The same cache and recorder with no budget, if a sweep has that.
const CaseResult* unbudgeted_row(const BenchResult& bench, const CaseResult& row) {
  const auto found = std::ranges::find_if(bench.cases, [&](const CaseResult& other) {
    return other.id.cache == row.id.cache && other.id.recorder == row.id.recorder &&
           !limits_work(bench.scene_of(other.id));
  });
  return found != bench.cases.end() && &*found != &row && found->p99 ? &*found : nullptr;
}

std::string against_limit(double spent, std::uint32_t limit) {
  return count_figure(spent) + (limit > 0 ? fmt::format(" ({}×)", figure(spent / limit)) : "");
}

std::string against_unbudgeted(double time, std::optional<double> unbudgeted) {
  return figure(time) + (unbudgeted && time > 0 ? fmt::format(" (÷{})", figure(*unbudgeted / time)) : "");
}

}  // namespace

std::string budget_text(const SceneSummary& scene) {
  std::vector<std::string> limits;
  for (const auto& [limit, noun] : {std::pair{scene.budget_faces, "face"}, {scene.budget_draws, "draw"}}) {
    if (limit > 0) limits.push_back(fmt::format("{} {}{}", count_figure(limit), noun, limit == 1 ? "" : "s"));
  }
  return limits.empty()
             ? ""
             : fmt::format("a budget of {} at an age of {}", fmt::join(limits, " and "), scene.max_age);
}

Passages budget_passages(const BenchResult& bench) {
  constexpr std::uint32_t FRAMES_FOR_PERCENTILE = 100;
  if (std::ranges::none_of(bench.cases,
                           [&bench](const CaseResult& row) { return limits_work(bench.scene_of(row.id)); }))
    return {};
  Table table{{"workload", "cache", "recorder", "draws", "faces", "CPU µs"}, 3};
  if (!bench.record_only) table.headings.insert(table.headings.end(), {"GPU µs", "worst age", "mean age"});
  bool too_few = false;
  for (const CaseResult& row : bench.cases) {
    if (!row.p99) continue;
    const SceneSummary& scene = bench.scene_of(row.id);
    const Percentiles& dearest = *row.p99;
    const CaseResult* other = unbudgeted_row(bench, row);
    const Percentiles unbudgeted = other != nullptr ? other->p99.value_or(Percentiles()) : Percentiles();
    std::vector<std::string>& cells = table.rows.emplace_back(std::vector<std::string>{
        row.id.workload, row.id.cache, row.id.recorder, against_limit(dearest.draws, scene.budget_draws),
        against_limit(dearest.faces, scene.budget_faces),
        against_unbudgeted(dearest.cpu_us,
                           other != nullptr ? std::optional(unbudgeted.cpu_us) : std::nullopt)});
    if (!bench.record_only) {
      cells.insert(cells.end(), {dearest.gpu_us ? against_unbudgeted(*dearest.gpu_us, unbudgeted.gpu_us) : "",
                                 worst_age_cell(row.ages), mean_age_cell(row.ages)});
    }
    too_few |= row.frames < FRAMES_FOR_PERCENTILE;
  }
  Passages passages = {
      {"The dearest frames: each figure is a 99th percentile. × is over the budget, and ÷ how far below the "
       "same cache with no budget.",
       std::move(table)}};
  if (too_few)
    passages.push_back(
        {fmt::format("With fewer than {} timed frames, that is nearly the worst frame seen, and rarer ones "
                     "may be dearer: raise --frames.",
                     FRAMES_FOR_PERCENTILE)});
  if (!bench.record_only && !bench.environment.is_software() &&
      std::ranges::none_of(bench.cases, &CaseId::is_uncached, &CaseResult::id))
    passages.push_back(
        {"A GPU with this little to do may lower its clock during the run, which skews its "
         "percentiles: list none in --cache to keep it busy."});
  if (bench.record_only) passages.push_back({"Ages are measured only when frames are submitted."});
  return passages;
}

}  // namespace shadowbench
