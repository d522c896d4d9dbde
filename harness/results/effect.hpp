// Whether one time differs from another by more than noise.
#pragma once

#include <cstdint>
#include <string_view>

#include "results/statistics.hpp"

namespace shadowbench {

enum class TimeKind : std::uint8_t { cpu, gpu };

constexpr std::string_view time_name(TimeKind time) {
  return time == TimeKind::cpu ? "CPU" : "GPU";
}

/// `level` and `noisy` are both within noise of no cache, but a `noisy` ratio is far from 1. `missing` has no
/// time, or none of `none` to be held against.
enum class Effect : std::uint8_t { saves, level, noisy, loses, stale, missing };

/// Memory layout alone shifts a case's times by a few percent, which no interval within one run shows.
inline constexpr double CLEAR_FACTOR = 1.05;

bool is_near_one(double ratio, double factor);

/// For two times of one workload in one run.
bool is_clearly_quicker(const TimeSummary& quick, const TimeSummary& slow);

/// From `saves` to `loses`. `uncached` must have a mean above 0.
Effect effect_of(const TimeSummary& cached, const TimeSummary& uncached);

}  // namespace shadowbench
