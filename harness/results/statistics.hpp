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

/// The frame of a script that takes longest.
struct DearestFrame {
  double us = 0;
  std::uint32_t frame = 0;
};

struct TimeSummary {
  double median = 0;
  /// Bounds the median at 95%. Absent if the samples are too few for that.
  std::optional<Interval> interval;
  double p95 = 0;
  double mean = 0;
  /// Bounds the mean in the same way.
  std::optional<Interval> mean_interval;
  /// Only a script has one.
  std::optional<DearestFrame> dearest;

  /// A script's frames differ from each other, so its median may stand for none of the work. It is judged by
  /// its mean, and any other workload by its median.
  [[nodiscard]] double judged() const { return dearest ? mean : median; }
  [[nodiscard]] double tail() const { return dearest ? dearest->us : p95; }
  [[nodiscard]] const std::optional<Interval>& judged_interval() const {
    return dearest ? mean_interval : interval;
  }
};

/// Samples in the order taken. Those of one block ran back to back.
using SampleBlocks = std::vector<std::vector<double>>;

std::vector<double> all_samples(const SampleBlocks& blocks);

/// Neighbouring samples share the machine's load, so the interval rests on how much runs of blocks
/// disagree, and not on the number of samples. With too few blocks to tell, it spans every sample.
/// There must be at least one sample.
TimeSummary summarize(const SampleBlocks& blocks);

/// For samples of a script's frames 1 to `pass`, over and over. The noise is how much one frame differs from
/// pass to pass, and not how much the frames differ from each other, so one pass gives no interval.
TimeSummary summarize_script(std::span<const double> samples, std::size_t pass);

/// For the same samples: each frame's median over the passes, which an interruption in one of them leaves as
/// it is. Of two in the middle it takes the quicker.
std::vector<double> usual_frame_times(std::span<const double> samples, std::size_t pass);

/// There must be at least one sample.
double percentile_99(const SampleBlocks& blocks);

/// A lower bound on the median of independent values, or nothing while they are too few. However often
/// it is asked for as values come in, the chance that it is ever too high is at most `risk`.
std::optional<double> running_lower_bound(std::vector<double> values, double risk);
std::optional<double> running_upper_bound(std::vector<double> values, double risk);

}  // namespace shadowbench
