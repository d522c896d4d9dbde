#include "culling/view_volume.hpp"

#include <cmath>

#include "culling/world_box.hpp"

namespace shadow_cache {

ViewVolume::ViewVolume(const ViewGroup& group)
    : shape(group.geometry.shape),
      faces(group.count),
      position(group.geometry.origin),
      near_plane(group.geometry.near_plane * 0.999F),
      far_plane(group.geometry.far_plane * 1.0001F),
      caster_mask(group.caster_mask),
      size(group.size),
      frustum(group.axes(0)) {
  // Rounding an offset from the light turns it by a small angle, however small the caster is. A narrow view
  // magnifies that angle, and a wide one sees offsets much longer than their depth.
  const Vec3& right = frustum.right;
  zoom = std::abs(right[0]) + std::abs(right[1]) + std::abs(right[2]);
  remoteness = std::abs(position[0]) + std::abs(position[1]) + std::abs(position[2]);
  const float depth_error = ROUNDING_SLACK * (1 + 3 / zoom);
  spill = TEXEL_SLACK + static_cast<float>(size) / 2 * (ROUNDING_SLACK * (zoom + 2) + depth_error);
  near_plane *= 1 - depth_error;
  far_plane *= 1 + depth_error;

  float sum = spill + std::abs(near_plane) + std::abs(far_plane);
  for (const Vec3& vector : {position, frustum.right, frustum.down, frustum.forward}) {
    for (const float value : vector) sum += std::abs(value);
  }
  finite = std::isfinite(sum);
}

}  // namespace shadow_cache
