#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace shadowbench {

/// Seeded noise that is the same with every standard library.
class Noise {
 public:
  explicit Noise(std::uint32_t seed) : engine_(seed) {}

  /// Between 0 and 1, and never either.
  double uniform() { return (static_cast<double>(engine_()) + 0.5) / 4294967296.0; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937 engine_;
};

}  // namespace shadowbench
