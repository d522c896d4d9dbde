#include "results/correlated_noise.hpp"

#include <cmath>

namespace shadowbench {

// A Kalman filter: each error is predicted from those before it, and the surprises are independent.
double CorrelatedNoise::misfit(std::span<const double> errors) const {
  double predicted = 0;
  double doubt = share;
  double weight = 0;
  double gain = 0;
  double log_variance = 0;
  bool settled = false;
  double squares = 0;
  double log_variances = 0;
  for (const double error : errors) {
    if (!settled) {
      weight = 1 / (doubt + 1 - share);
      gain = doubt * weight;
      log_variance = -std::log(weight);
      const double next = memory * memory * doubt * (1 - gain) + share * (1 - memory * memory);
      settled = std::abs(next - doubt) < 1e-6;
      doubt = next;
    }
    const double surprise = error - predicted;
    squares += surprise * surprise * weight;
    log_variances += log_variance;
    predicted = memory * (predicted + gain * surprise);
  }
  const auto count = static_cast<double>(errors.size());
  const double cost_of_correlation = share > 0 ? std::log(count) : 0;
  return count * std::log(squares / count + LEAST_NOISE * LEAST_NOISE) + log_variances + cost_of_correlation;
}

CorrelatedNoise likeliest_noise(std::span<const double> errors) {
  CorrelatedNoise best;
  double least = best.misfit(errors);
  for (const double share : {0.25, 0.5, 0.75, 0.9, 1.0}) {
    for (const double memory : {0.3, 0.55, 0.7, 0.82, 0.92, 0.98}) {
      const CorrelatedNoise noise{share, memory};
      const double misfit = noise.misfit(errors);
      if (misfit >= least) continue;
      least = misfit;
      best = noise;
    }
  }
  return best;
}

}  // namespace shadowbench
