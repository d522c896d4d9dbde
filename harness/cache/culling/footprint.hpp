#pragma once

#include "culling/view_volume.hpp"

namespace shadow_cache {

/// A mesh's box under its model matrix, as seen from one light. It is far tighter than the world-space box
/// around it, and holds under any affine transform.
class Footprint {
 public:
  Footprint(const Matrix& model, const Box& box, const ViewVolume& light);

  /// Every texel of the face that the mesh can touch: perhaps none, and all if a number is not finite.
  [[nodiscard]] Rect on_face(std::uint32_t face) const;

 private:
  const ViewVolume& light_;
  /// From the light to the box's centre, and from there to the middle of three sides.
  Vec3 center_{};
  std::array<Vec3, 3> half_axes_{};
  /// How far the device may put a vertex from where we do.
  float slack_ = 0;
};

}  // namespace shadow_cache
