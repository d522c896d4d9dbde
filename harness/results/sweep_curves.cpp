#include "results/sweep_curves.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

namespace shadowbench {
namespace {

/// Memory layout alone shifts a case's times by a few percent, which no interval within one run shows.
constexpr double CLEAR_FACTOR = 1.05;
/// For times that are too few to have an interval.
constexpr double CLEAR_FACTOR_WITHOUT_INTERVAL = 2;
constexpr double LEVEL_FACTOR = 1.25;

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

/// Both the mean and the median must be, since one interruption can move a mean, and a median misses rare
/// slow frames.
bool is_clearly_quicker(const TimeSummary& quick, const TimeSummary& slow) {
  const bool bounded = quick.interval && slow.interval;
  const double factor = bounded ? CLEAR_FACTOR : CLEAR_FACTOR_WITHOUT_INTERVAL;
  const double above = bounded ? quick.interval->high - quick.median : 0;
  const double below = bounded ? slow.median - slow.interval->low : 0;
  return (quick.mean + above) * factor < slow.mean - below &&
         (quick.median + above) * factor < slow.median - below;
}

bool is_near_one(double ratio, double factor) {
  return ratio * factor >= 1 && ratio <= factor;
}

const TimeSummary* times_of(const CaseResult* row, TimeKind time) {
  if (row == nullptr) return nullptr;
  if (time == TimeKind::cpu) return &row->cpu_us;
  return row->gpu_us ? &*row->gpu_us : nullptr;
}

void measure_point(CurvePoint& point, const BenchResult& bench, const CaseId& id, TimeKind time) {
  const auto row_of = [&](std::string_view cache) {
    const auto row =
        std::ranges::find(bench.cases, CaseId{id.workload, std::string(cache), id.recorder}, &CaseResult::id);
    return row == bench.cases.end() ? nullptr : &*row;
  };
  const CaseResult* row = row_of(id.cache);
  const TimeSummary* cached = times_of(row, time);
  const TimeSummary* uncached = times_of(row_of(UNCACHED_POLICY), time);
  if (cached == nullptr || uncached == nullptr || std::round(1000 * uncached->mean) <= 0) return;
  // Of whole nanoseconds, as result files hold them, so that a report gives the same ratio as its run.
  point.ratio = std::round(1000 * cached->mean) / std::round(1000 * uncached->mean);
  point.effect = row->stale_texels.value_or(0) > 0        ? Effect::stale
                 : is_clearly_quicker(*cached, *uncached) ? Effect::saves
                 : is_clearly_quicker(*uncached, *cached) ? Effect::loses
                 : is_near_one(point.ratio, LEVEL_FACTOR) ? Effect::level
                                                          : Effect::noisy;
}

/// In points of which only the first and last can have a clear effect.
std::optional<double> first_meeting(std::span<const CurvePoint> points, double shift) {
  for (std::size_t index = 1; index < points.size(); ++index) {
    const CurvePoint& left = points[index - 1];
    const CurvePoint& right = points[index];
    if ((left.ratio < 1) == (right.ratio < 1)) continue;
    const double share = (1 - left.ratio) / (right.ratio - left.ratio);
    return std::exp(std::lerp(std::log(left.x + shift), std::log(right.x + shift), share)) - shift;
  }
  for (const CurvePoint& point : points) {
    if (is_near_one(point.ratio, CLEAR_FACTOR)) return point.x;
  }
  return std::nullopt;
}

/// At most one between each point with a clear effect and the next, and none across a gap in the curve.
std::vector<BreakEven> find_break_evens(std::span<const CurvePoint> points, double shift) {
  std::vector<BreakEven> found;
  for (std::size_t first = 0; first + 1 < points.size();) {
    std::size_t last = first + 1;
    while (points[last].unclear() && last + 1 < points.size() && points[last + 1].measured()) ++last;
    const std::span stretch = points.subspan(first, last - first + 1);
    first = last;
    const CurvePoint& left = stretch.front();
    const CurvePoint& right = stretch.back();
    if (!left.measured() || !right.measured() || left.effect == right.effect ||
        (left.unclear() && right.unclear()))
      continue;
    if (const auto x = first_meeting(stretch, shift)) found.push_back({*x, left.x, right.x});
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
