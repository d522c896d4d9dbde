#pragma once

#include <array>
#include <cstdint>

#include "shadow_cache/views.hpp"

namespace shadow_cache {

/// One bit per face.
using FaceSet = std::uint8_t;

constexpr FaceSet face_bit(std::uint32_t face) {
  return static_cast<FaceSet>(1U << face);
}

/// Decides the test of what a volume reaches.
enum class VolumeShape : std::uint8_t {
  /// Up to six perspective views from one point, along the world's axes. Faces are numbered as a point
  /// light's are.
  cube,
  /// One perspective view.
  frustum,
  /// One orthographic view, with no end toward the light.
  prism
};

/// Consecutive entries of a frame's Views that share a reach test: some faces of a cube, or else one view.
struct ViewRun {
  /// The run that starts at this entry.
  ViewRun(const Views& views, std::uint32_t start);

  std::uint32_t first = 0;
  std::uint32_t count = 1;
  VolumeShape shape = VolumeShape::frustum;
  FaceSet faces = 1;
  /// For each of `faces`, how far its entry is from the first.
  std::array<std::uint8_t, MAX_GROUP_VIEWS> offsets{};

  [[nodiscard]] bool holds(std::uint32_t entry) const { return entry - first < count; }
  [[nodiscard]] std::uint32_t face_of(std::uint32_t entry) const;
};

/// The volume that some views can write in their tiles, grown a little to outlast rounding.
struct ViewVolume {
  ViewVolume() = default;
  explicit ViewVolume(const ViewGroup& group);
  ViewVolume(const Views& views, const ViewRun& run);

  VolumeShape shape = VolumeShape::cube;
  FaceSet faces = 0;
  /// If not, the light reaches everything in its mask.
  bool finite = true;
  Vec3 position{};
  float near_plane = 0;
  float far_plane = 0;
  std::uint32_t caster_mask = 0;
  std::uint32_t size = 0;
  /// How far, in texels, the device may draw outside the outline that we work out for a box.
  float spill = 0;
  /// The sum of the magnitudes in `right` or `down`, whichever is greater, and that in `position`.
  float zoom = 0;
  float remoteness = 0;
  /// For a cube, the least zoom of any face, or 1 if that is less. Below 1, its faces overlap.
  float cube_zoom = 1;
  /// Reach is tested against this part of the face. It is all of it, unless a prism's user narrows it.
  Rect region;
  /// Each `forward` is a unit vector.
  std::array<FaceAxes, MAX_GROUP_VIEWS> axes;

  [[nodiscard]] Rect whole_face() const { return {0, 0, size, size}; }

 private:
  /// `slant` bounds the sum of an offset's magnitudes over its depth, for any offset that is in view.
  void allow_for_rounding(float slant);
};

/// How far, in texels, a triangle may spill past its exact outline. Vulkan lets a rasteriser snap vertices
/// to a sixteenth of a texel.
inline constexpr float TEXEL_SLACK = 0.125F;

}  // namespace shadow_cache
