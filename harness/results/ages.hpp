#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace shadowbench {

/// How late a cache was over some frames, as the harness measured it.
struct AgeSummary {
  /// The highest age that passes.
  std::uint32_t allowed = 0;
  std::uint32_t worst = 0;
  /// Over the late texels of every frame, and 0 without any.
  double mean = 0;
  /// A texel counts once for each frame on which it is late.
  std::uint64_t late_texels = 0;

  void add(std::uint64_t texels, std::uint64_t age_sum, std::uint32_t oldest) {
    if (texels == 0) return;
    mean = (mean * static_cast<double>(late_texels) + static_cast<double>(age_sum)) /
           static_cast<double>(late_texels + texels);
    late_texels += texels;
    worst = std::max(worst, oldest);
  }
  AgeSummary& operator+=(const AgeSummary& other) {
    allowed = std::max(allowed, other.allowed);
    add(other.late_texels,
        static_cast<std::uint64_t>(std::llround(other.mean * static_cast<double>(other.late_texels))),
        other.worst);
    return *this;
  }
};

}  // namespace shadowbench
