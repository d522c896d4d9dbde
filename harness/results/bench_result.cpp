#include "results/bench_result.hpp"

#include <algorithm>
#include <cmath>

namespace shadowbench {
namespace {

/// Of whole nanoseconds, as result files hold them, so that a report gives the same ratio as its run.
std::optional<double> ratio_of_means(const TimeSummary& over, const TimeSummary& under) {
  const double divisor = std::round(1000 * under.mean);
  return divisor > 0 ? std::optional(std::round(1000 * over.mean) / divisor) : std::nullopt;
}

std::optional<TimeRatios> uncached_over(const BenchResult& bench, const std::string& recorder,
                                        const CaseResult& row) {
  const CaseResult* uncached = bench.find({row.id.workload, std::string(UNCACHED_POLICY), recorder});
  if (uncached == nullptr) return std::nullopt;
  TimeRatios ratios{.cpu = ratio_of_means(uncached->cpu_us, row.cpu_us)};
  if (uncached->gpu_us && row.gpu_us) ratios.gpu = ratio_of_means(*uncached->gpu_us, *row.gpu_us);
  return ratios;
}

}  // namespace

bool is_budget_sweep(const Sweep& sweep) {
  return sweep.key == "budget_faces" || sweep.key == "budget_draws" || sweep.key == "max_age";
}

const CaseResult* BenchResult::find(const CaseId& id) const {
  const auto row = std::ranges::find(cases, id, &CaseResult::id);
  return row == cases.end() ? nullptr : &*row;
}

const SweepPoint* BenchResult::point_of(const CaseId& id) const {
  if (!sweep) return nullptr;
  const auto point = std::ranges::find(sweep->points, id.workload, &SweepPoint::workload);
  return point == sweep->points.end() ? nullptr : &*point;
}

const SceneSummary& BenchResult::scene_of(const CaseId& id) const {
  const SweepPoint* point = point_of(id);
  return point == nullptr ? scene : point->scene;
}

std::optional<TimeRatios> BenchResult::saving(const CaseResult& row) const {
  return uncached_over(*this, row.id.recorder, row);
}

std::optional<TimeRatios> BenchResult::recorder_gain(const CaseResult& row) const {
  if (!row.id.is_uncached() || row.id.is_reference()) return std::nullopt;
  return uncached_over(*this, "direct", row);
}

}  // namespace shadowbench
