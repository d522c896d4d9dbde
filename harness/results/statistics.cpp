#include "results/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace shadowbench {
namespace {

/// Student's t at 97.5%, for 6 to 10 batches.
constexpr std::array<double, 5> STUDENT_T = {2.571, 2.447, 2.365, 2.306, 2.262};
constexpr std::size_t MAX_BATCHES = FEWEST_FOR_INTERVAL + STUDENT_T.size() - 1;

/// Woodruff's interval over batch means: how far from one half the share of samples below the true median
/// may lie. Blocks are joined into a few long batches, so that a slow drift widens it too.
double rank_margin(const SampleBlocks& blocks, double center, std::size_t samples) {
  const std::size_t batches = std::min(blocks.size(), MAX_BATCHES);
  if (batches < FEWEST_FOR_INTERVAL) return 0.5;
  std::vector<double> excess(batches);
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for (const double sample : blocks[block]) {
      if (sample != center) excess[block * batches / blocks.size()] += sample < center ? 0.5 : -0.5;
    }
  }
  const auto count = static_cast<double>(batches);
  const double variance =
      std::inner_product(excess.begin(), excess.end(), excess.begin(), 0.0) * count / (count - 1);
  const double if_independent = 0.25 * static_cast<double>(samples);
  return STUDENT_T.at(batches - FEWEST_FOR_INTERVAL) * std::sqrt(std::max(variance, if_independent)) /
         static_cast<double>(samples);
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

TimeSummary summarize(const SampleBlocks& blocks) {
  std::vector<double> all;
  for (const std::vector<double>& block : blocks) all.insert(all.end(), block.begin(), block.end());
  std::sort(all.begin(), all.end());
  TimeSummary times{.median = quantile(all, 0.5),
                    .p95 = quantile(all, 0.95),
                    .mean = std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size())};
  if (all.size() >= FEWEST_FOR_INTERVAL) {
    const double margin = rank_margin(blocks, times.median, all.size());
    times.interval = {quantile(all, 0.5 - margin), quantile(all, 0.5 + margin)};
  }
  return times;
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
