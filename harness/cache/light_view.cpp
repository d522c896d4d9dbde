#include "light_view.hpp"

#include <cmath>

#include "world_box.hpp"

namespace shadow_cache {

LightView::LightView(const FrameInputs& frame, std::uint32_t light)
    : kind(frame.lights.kinds[light]),
      position(frame.lights.positions[light]),
      near_plane(frame.near_plane * 0.999F),
      far_plane(frame.lights.ranges[light] * 1.0001F),
      caster_mask(frame.lights.caster_masks[light]),
      size(frame.atlas.face_size(kind)) {
  if (kind != LightKind::point) spot = face_axes(frame.lights, light, 0);
  // Rounding an offset from the light turns it by a small angle, however small the caster is. A narrow view
  // magnifies that angle, and a wide one sees offsets much longer than their depth.
  const Vec3& right = axes(0).right;
  const float zoom = std::hypot(right[0], right[1], right[2]);
  const float depth_error = ROUNDING_SLACK * (1 + 2 / zoom);
  spill = TEXEL_SLACK + static_cast<float>(size) / 2 * (ROUNDING_SLACK * (zoom + 2) + depth_error);
  near_plane *= 1 - depth_error;
  far_plane *= 1 + depth_error;

  float sum = spill + std::abs(near_plane) + std::abs(far_plane);
  for (const Vec3& vector : {position, spot.right, spot.down, spot.forward}) {
    for (const float value : vector) sum += std::abs(value);
  }
  finite = std::isfinite(sum);
}

}  // namespace shadow_cache
