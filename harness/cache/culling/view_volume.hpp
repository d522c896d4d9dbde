#pragma once

#include <cstdint>

#include "shadow_cache/views.hpp"

namespace shadow_cache {

/// One bit per face.
using FaceSet = std::uint8_t;

constexpr FaceSet face_bit(std::uint32_t face) {
  return static_cast<FaceSet>(1U << face);
}

/// The volume that a group's views can write, grown a little to outlast rounding.
struct ViewVolume {
  ViewVolume() = default;
  explicit ViewVolume(const ViewGroup& group);

  GroupShape shape = GroupShape::cube;
  std::uint32_t faces = 0;
  Vec3 position{};
  float near_plane = 0;
  float far_plane = 0;
  std::uint32_t caster_mask = 0;
  std::uint32_t size = 0;
  FaceAxes frustum;
  /// How far, in texels, the device may draw outside the outline that we work out for a box.
  float spill = 0;
  /// The sum of the magnitudes in `right`, and in `position`.
  float zoom = 0;
  float remoteness = 0;
  /// If not, the light reaches everything in its mask.
  bool finite = true;

  [[nodiscard]] FaceSet all_faces() const { return static_cast<FaceSet>((1U << faces) - 1); }
  [[nodiscard]] Rect whole_face() const { return {0, 0, size, size}; }
  [[nodiscard]] const FaceAxes& axes(std::uint32_t face) const {
    return shape == GroupShape::cube ? CUBE_AXES[face] : frustum;
  }
};

/// How far, in texels, a triangle may spill past its exact outline. Vulkan lets a rasteriser snap vertices
/// to a sixteenth of a texel.
inline constexpr float TEXEL_SLACK = 0.125F;

}  // namespace shadow_cache
