// How likely a series of errors is, if neighbouring runs may share part of theirs.
#pragma once

#include <span>

namespace shadowbench {

/// Normal noise of two parts: one that is new in each run, and one that fades from run to run.
struct CorrelatedNoise {
  /// The fading part's share of the variance.
  double share = 0;
  /// How much of the fading part is left one run later.
  double memory = 0;

  /// Minus twice the log likelihood of `errors` at the variance that suits them best, up to a constant.
  /// A fading part costs extra, since it could otherwise explain any small step away.
  [[nodiscard]] double misfit(std::span<const double> errors) const;
};

/// Times are never taken to repeat more closely than this fraction.
inline constexpr double LEAST_NOISE = 0.002;

CorrelatedNoise likeliest_noise(std::span<const double> errors);

}  // namespace shadowbench
