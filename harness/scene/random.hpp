#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace shadowbench {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with every library.
class SeededRandom {
 public:
  /// One seed has many independent streams.
  explicit SeededRandom(std::uint32_t seed, std::uint32_t stream = 0)
      : state_(std::uint64_t{stream} << 32U | seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31U;
  }

  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>((bits() >> 32U) * bound >> 32U);
  }

  float between(double low, double high) {
    return static_cast<float>(low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53);
  }

  /// 0 to count - 1 in random order.
  std::vector<std::uint32_t> permutation(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[below(i)]);
    return order;
  }

 private:
  std::uint64_t state_;
};

}  // namespace shadowbench
