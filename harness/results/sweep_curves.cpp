#include "results/sweep_curves.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

namespace shadowbench {
namespace {

bool is_whole_number(const SweepPoint& point) {
  return !point.value.empty() && point.value.find_first_not_of("0123456789") == std::string::npos;
}

double number_of(const SweepPoint& point) {
  return std::strtod(point.value.c_str(), nullptr);
}

double axis_shift(const Sweep& sweep) {
  double least = 0;
  bool has_zero = false;
  for (const SweepPoint& point : sweep.points) {
    const double x = number_of(point);
    has_zero = has_zero || x == 0;
    if (x > 0 && (least == 0 || x < least)) least = x;
  }
  return has_zero ? std::max(least, 1.0) : 0;
}

void measure_point(CurvePoint& point, const BenchResult& bench, const CaseId& id, TimeKind time) {
  const CaseResult* row = bench.find(id);
  const CaseResult* uncached_row = bench.find({id.workload, std::string(UNCACHED_POLICY), id.recorder});
  if (row == nullptr || uncached_row == nullptr) return;
  const TimeSummary* cached = row->times(time);
  const TimeSummary* uncached = uncached_row->times(time);
  if (cached == nullptr || uncached == nullptr || std::round(1000 * uncached->mean) <= 0) return;
  // Of whole nanoseconds, as result files hold them, so that a report gives the same ratio as its run.
  point.ratio = std::round(1000 * cached->mean) / std::round(1000 * uncached->mean);
  point.effect = row->ended_stale() ? Effect::stale : effect_of(*cached, *uncached);
}

/// The first of `points` alone clearly saves. It stops as soon as the curve is level with 1, because noise
/// can make a level curve cross 1 anywhere.
std::optional<double> first_meeting(std::span<const CurvePoint> points, double shift) {
  for (std::size_t index = 1; index < points.size(); ++index) {
    const CurvePoint& from = points[index - 1];
    const CurvePoint& to = points[index];
    if (to.ratio >= 1) {
      const double share = (1 - from.ratio) / (to.ratio - from.ratio);
      return std::exp(std::lerp(std::log(from.x + shift), std::log(to.x + shift), share)) - shift;
    }
    if (is_near_one(to.ratio, CLEAR_FACTOR)) return to.x;
  }
  return std::nullopt;
}

/// One side of each clearly saves. There is at most one between each point with a clear effect and the next,
/// and none across a gap in the curve.
std::vector<BreakEven> find_break_evens(std::span<const CurvePoint> points, double shift) {
  std::vector<BreakEven> found;
  for (std::size_t first = 0; first + 1 < points.size();) {
    std::size_t last = first + 1;
    while (points[last].unclear() && last + 1 < points.size() && points[last + 1].measured()) ++last;
    const std::span stretch = points.subspan(first, last - first + 1);
    first = last;
    const CurvePoint& left = stretch.front();
    const CurvePoint& right = stretch.back();
    if (!left.measured() || !right.measured() ||
        (left.effect == Effect::saves) == (right.effect == Effect::saves))
      continue;
    std::vector from_saving(stretch.begin(), stretch.end());
    if (right.effect == Effect::saves) std::ranges::reverse(from_saving);
    if (const auto x = first_meeting(from_saving, shift))
      found.push_back({*x, left.x, right.x, from_saving[0].x, from_saving[1].x});
  }
  return found;
}

SweepCurve trace_curve(const BenchResult& bench, const CaseId& id, TimeKind time) {
  const Sweep& sweep = *bench.sweep;
  const bool ordered = has_order(sweep);
  SweepCurve curve{id.cache, id.recorder, time};
  for (const SweepPoint& swept : sweep.points) {
    CurvePoint point{swept.value, ordered ? number_of(swept) : static_cast<double>(curve.points.size())};
    measure_point(point, bench, {swept.workload, id.cache, id.recorder}, time);
    curve.points.push_back(std::move(point));
  }
  std::ranges::stable_sort(curve.points, {}, &CurvePoint::x);
  if (ordered) curve.break_evens = find_break_evens(curve.points, axis_shift(sweep));
  return curve;
}

}  // namespace

std::optional<double> named_estimate(double estimate, double saves_at, double next) {
  constexpr double END_OF_GAP = 0.05;
  const double direction = next > saves_at ? 1 : -1;
  const double short_of_next = direction * (next - estimate);
  if (short_of_next >= 0 && (short_of_next <= END_OF_GAP * next || next == saves_at + direction))
    return std::nullopt;
  const double whole = std::round(estimate);
  return whole == saves_at ? whole + direction : whole;
}

bool has_order(const Sweep& sweep) {
  return sweep.key != "seed" && std::ranges::all_of(sweep.points, is_whole_number);
}

double sweep_position(const Sweep& sweep, double x) {
  return has_order(sweep) ? std::log(x + axis_shift(sweep)) : x;
}

std::vector<SweepCurve> sweep_curves(const BenchResult& bench) {
  std::vector<SweepCurve> curves;
  for (const CaseResult& row : bench.cases) {
    const auto is_its_curve = [&row](const SweepCurve& curve) {
      return curve.cache == row.id.cache && curve.recorder == row.id.recorder;
    };
    if (row.id.is_uncached() || bench.point_of(row.id) == nullptr ||
        std::ranges::any_of(curves, is_its_curve) || !bench.saving(row))
      continue;
    curves.push_back(trace_curve(bench, row.id, TimeKind::cpu));
    if (row.gpu_us) curves.push_back(trace_curve(bench, row.id, TimeKind::gpu));
  }
  std::ranges::stable_sort(curves, {}, &SweepCurve::recorder);
  return curves;
}

}  // namespace shadowbench
