#pragma once

#include "scene/world_state.hpp"

namespace shadowbench {

/// How a perspective view stores w, the distance along its axis: as reversed hardware depth, `scale + bias /
/// w`, which is 1 at the near plane and 0 at the range. That needs no fragment shader, and floats keep its
/// precision even over the range.
struct AtlasEncoding {
  static constexpr float CLEARED = 0;

  explicit AtlasEncoding(float range) {
    // With no room between the planes, a depth below zero clips everything.
    if (range <= NEAR_PLANE) return;
    scale = static_cast<float>(NEAR_PLANE / (double{NEAR_PLANE} - range));
    bias = -scale * range;
  }

  [[nodiscard]] double axis_distance(float stored) const { return bias / (double{stored} - scale); }

  float scale = 0;
  float bias = -1;
};

}  // namespace shadowbench
