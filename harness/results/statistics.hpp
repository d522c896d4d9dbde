#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace shadowbench {

/// Interpolates between neighbours. `sorted` must not be empty.
double quantile(std::span<const double> sorted, double fraction);
double median(std::vector<double> values);

/// The extremes of six independent samples hold the median with a chance of 96.9%, and of five, 93.8%.
inline constexpr std::uint32_t FEWEST_FOR_INTERVAL = 6;

struct Interval {
  double low = 0;
  double high = 0;
};

struct TimeSummary {
  double median = 0;
  /// Bounds the median at 95%. Absent if the samples are too few for that.
  std::optional<Interval> interval;
  double p95 = 0;
  double mean = 0;
};

/// Samples in the order taken. Those of one block ran back to back.
using SampleBlocks = std::vector<std::vector<double>>;

/// Neighbouring samples share the machine's load, so the interval rests on how much runs of blocks
/// disagree, and not on the number of samples. With too few blocks to tell, it spans every sample.
/// There must be at least one sample.
TimeSummary summarize(const SampleBlocks& blocks);

/// A lower bound on the median of independent values, or nothing while they are too few. However often
/// it is asked for as values come in, the chance that it is ever too high is at most `risk`.
std::optional<double> running_lower_bound(std::vector<double> values, double risk);
std::optional<double> running_upper_bound(std::vector<double> values, double risk);

}  // namespace shadowbench
