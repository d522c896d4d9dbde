#include "light_view.hpp"

#include <cmath>

namespace shadow_cache {

LightView::LightView(const FrameInputs& frame, std::uint32_t light)
    : kind(frame.lights.kinds[light]),
      position(frame.lights.positions[light]),
      near_plane(frame.near_plane * 0.999F),
      far_plane(frame.lights.ranges[light] * 1.0001F),
      caster_mask(frame.lights.caster_masks[light]),
      size(frame.atlas.face_size(kind)) {
  if (kind != LightKind::point) spot = face_axes(frame.lights, light, 0);
  float sum = std::abs(near_plane) + std::abs(far_plane);
  for (const Vec3& vector : {position, spot.right, spot.down, spot.forward}) {
    for (const float value : vector) sum += std::abs(value);
  }
  finite = std::isfinite(sum);
}

}  // namespace shadow_cache
