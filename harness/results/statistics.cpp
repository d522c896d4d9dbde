#include "results/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace shadowbench {
namespace {

/// Student's t at 97.5%, for 5 to 9 degrees of freedom.
constexpr std::array<double, 5> STUDENT_T = {2.571, 2.447, 2.365, 2.306, 2.262};
constexpr std::size_t LEAST_FREEDOM = FEWEST_FOR_INTERVAL - 1;
constexpr std::size_t MAX_BATCHES = FEWEST_FOR_INTERVAL + STUDENT_T.size() - 1;

/// Samples joined into a few long batches, whose disagreement gives the intervals. They are long so that a
/// slow drift widens those too.
struct Batches {
  std::vector<std::size_t> of_sample;
  std::size_t count = 0;
  std::size_t freedom = 0;
  /// Samples this far apart are of the same work. Their number is a multiple of it.
  std::size_t period = 1;

  [[nodiscard]] double student_t() const { return STUDENT_T.at(freedom - LEAST_FREEDOM); }

  /// Half the width of the interval around the mean of one value for each sample.
  [[nodiscard]] double margin_of_mean(std::span<const double> values) const {
    const auto samples = static_cast<double>(of_sample.size());
    std::vector<double> expected(period);
    for (std::size_t index = 0; index < of_sample.size(); ++index)
      expected[index % period] += values[index] * static_cast<double>(period) / samples;
    std::vector<double> excess(count);
    for (std::size_t index = 0; index < of_sample.size(); ++index)
      excess[of_sample[index]] += values[index] - expected[index % period];
    const double squares = std::inner_product(excess.begin(), excess.end(), excess.begin(), 0.0);
    return student_t() * std::sqrt(squares * static_cast<double>(count) / static_cast<double>(freedom)) /
           samples;
  }
};

Batches batches_of_blocks(const SampleBlocks& blocks) {
  Batches batches{.count = std::min(blocks.size(), MAX_BATCHES)};
  batches.freedom = batches.count - 1;
  for (std::size_t block = 0; block < blocks.size(); ++block)
    batches.of_sample.insert(batches.of_sample.end(), blocks[block].size(),
                             block * batches.count / blocks.size());
  return batches;
}

/// Many passes are joined, and a few are cut into stretches.
Batches batches_of_passes(std::size_t passes, std::size_t pass) {
  if (passes == 0) return {};
  const std::size_t groups = std::min(passes, MAX_BATCHES);
  const std::size_t stretches = std::min(pass, MAX_BATCHES / groups);
  Batches batches{.count = groups * stretches, .freedom = (groups - 1) * stretches, .period = pass};
  for (std::size_t index = 0; index < passes * pass; ++index)
    batches.of_sample.push_back(index / pass * groups / passes * stretches + index % pass * stretches / pass);
  return batches;
}

/// Woodruff's interval over batch means: how far from one half the share of samples below the true median
/// may lie.
double rank_margin(std::span<const double> samples, double center, const Batches& batches) {
  std::vector<double> sides;
  for (const double sample : samples) sides.push_back(sample == center ? 0 : sample < center ? 0.5 : -0.5);
  const auto count = static_cast<double>(samples.size());
  // Most of a script's frames are on their side of the median by their work, and not by chance.
  const double least = batches.period > 1 ? 1 / count : batches.student_t() * 0.5 / std::sqrt(count);
  return std::max(batches.margin_of_mean(sides), least);
}

TimeSummary summarize_batches(std::span<const double> samples, const Batches& batches) {
  std::vector<double> all(samples.begin(), samples.end());
  std::sort(all.begin(), all.end());
  TimeSummary times{.median = quantile(all, 0.5),
                    .p95 = quantile(all, 0.95),
                    .mean = std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size())};
  if (batches.freedom >= LEAST_FREEDOM) {
    const double ranks = rank_margin(samples, times.median, batches);
    times.interval = {quantile(all, 0.5 - ranks), quantile(all, 0.5 + ranks)};
    const double margin = batches.margin_of_mean(samples);
    times.mean_interval = {std::max(times.mean - margin, 0.0), times.mean + margin};
  } else if (batches.period == 1 && batches.of_sample.size() >= FEWEST_FOR_INTERVAL) {
    times.interval = {all.front(), all.back()};
  }
  return times;
}

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

/// How many of `count` values may lie beyond a bound. This inverts a sign test whose likelihood ratio is
/// averaged over every bias above one half. That average is a martingale, so by Ville's inequality it ever
/// reaches 1 / risk by luck with a chance of at most `risk`.
std::optional<std::size_t> values_beyond_bound(std::size_t count, double risk) {
  const auto n = static_cast<double>(count);
  const double log_outcomes = (n + 1) * std::numbers::ln2;
  std::optional<std::size_t> allowed;
  double tail = 0;
  for (std::size_t beyond = 0; 2 * beyond < count; ++beyond) {
    const auto k = static_cast<double>(beyond);
    tail += std::exp(log_choose(n + 1, k) - log_outcomes);
    const double log_evidence = log_outcomes - std::log(n + 1) - log_choose(n, k) + std::log1p(-tail);
    if (log_evidence < -std::log(risk)) break;
    allowed = beyond;
  }
  return allowed;
}

}  // namespace

double quantile(std::span<const double> sorted, double fraction) {
  const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return quantile(values, 0.5);
}

std::vector<double> all_samples(const SampleBlocks& blocks) {
  std::vector<double> all;
  for (const std::vector<double>& block : blocks) all.insert(all.end(), block.begin(), block.end());
  return all;
}

double percentile_99(const SampleBlocks& blocks) {
  std::vector<double> all = all_samples(blocks);
  std::ranges::sort(all);
  return quantile(all, 0.99);
}

TimeSummary summarize(const SampleBlocks& blocks) {
  return summarize_batches(all_samples(blocks), batches_of_blocks(blocks));
}

TimeSummary summarize_script(std::span<const double> samples, std::size_t pass) {
  TimeSummary times = summarize_batches(samples, batches_of_passes(samples.size() / pass, pass));
  const std::vector<double> usual = usual_frame_times(samples, pass);
  const auto dearest = std::ranges::max_element(usual);
  times.dearest = {*dearest, static_cast<std::uint32_t>(dearest - usual.begin()) + 1};
  return times;
}

std::vector<double> usual_frame_times(std::span<const double> samples, std::size_t pass) {
  std::vector<double> usual(std::min(pass, samples.size()));
  std::vector<double> repeats;
  for (std::size_t frame = 0; frame < usual.size(); ++frame) {
    repeats.clear();
    for (std::size_t index = frame; index < samples.size(); index += pass) repeats.push_back(samples[index]);
    std::ranges::sort(repeats);
    usual[frame] = repeats[(repeats.size() - 1) / 2];
  }
  return usual;
}

std::optional<double> running_lower_bound(std::vector<double> values, double risk) {
  const std::optional<std::size_t> beyond = values_beyond_bound(values.size(), risk);
  if (!beyond) return std::nullopt;
  std::sort(values.begin(), values.end());
  return values[*beyond];
}

std::optional<double> running_upper_bound(std::vector<double> values, double risk) {
  for (double& value : values) value = -value;
  const std::optional<double> mirrored = running_lower_bound(std::move(values), risk);
  return mirrored ? std::optional(-*mirrored) : std::nullopt;
}

}  // namespace shadowbench
