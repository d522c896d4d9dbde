// How each cache fares against no cache over a sweep, and where it breaks even.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/bench_result.hpp"
#include "results/effect.hpp"

namespace shadowbench {

struct CurvePoint {
  std::string value;
  /// The value as a number or, in a sweep without an order, its position in the list.
  double x = 0;
  Effect effect = Effect::missing;
  /// The cache's mean time over that of `none`. It counts only if `measured()`.
  double ratio = 0;

  [[nodiscard]] bool measured() const { return effect <= Effect::loses; }
  [[nodiscard]] bool unclear() const { return effect == Effect::level || effect == Effect::noisy; }
};

struct BreakEven {
  /// Where the curve's straight pieces meet 1, on the scale of `sweep_position`, or a measured value that is
  /// within 5% of 1: whichever is nearer to the saving.
  double estimate = 0;
  /// The nearest values on either side with a clear effect, or else the last that were measured.
  double low = 0;
  double high = 0;
  /// Whichever of `low` and `high` clearly saves, and the value timed beside it on the way to the other.
  double saves_at = 0;
  double next = 0;
};

/// The whole value to name for an estimate, which is never `saves_at` itself. Absent where the sweep shows
/// only that the saving was gone by `next`.
std::optional<double> named_estimate(double estimate, double saves_at, double next);

/// One cache against `none`, both with one recorder.
struct SweepCurve {
  std::string cache;
  std::string recorder;
  TimeKind time = TimeKind::cpu;
  /// One for each value, by rising `x`.
  std::vector<CurvePoint> points;
  std::vector<BreakEven> break_evens;
};

/// Whether a value between two of the sweep's gives a scene between theirs, as is not so for seeds and
/// presets.
bool has_order(const Sweep& sweep);

/// Where a value stands on an axis: logarithmic, but shifted by the least positive value if 0 was swept.
double sweep_position(const Sweep& sweep, double x);

/// For each recorder with which `none` was timed, each cache's CPU curve and, for submitted frames, its GPU
/// curve. `bench` must have a sweep.
std::vector<SweepCurve> sweep_curves(const BenchResult& bench);

}  // namespace shadowbench
