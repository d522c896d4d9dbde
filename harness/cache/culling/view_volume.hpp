#pragma once

#include <array>
#include <cstdint>

#include "shadow_cache/cascades.hpp"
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
  /// Up to four orthographic views with the same axes, and no end toward the light.
  prism
};

/// Consecutive entries of a frame's Views that share a reach test: some faces of a cube, some sheets of a
/// cascade, or else one view.
struct ViewRun {
  ViewRun() = default;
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
  /// Each `forward` is a unit vector. A prism has only the first.
  std::array<FaceAxes, MAX_GROUP_VIEWS> axes;

  /// One face of a prism. It is measured from the world's origin, and so tests alike in any company.
  struct Sheet {
    /// The middle of its tile, along `right` and `down`.
    Vec2 middle{};
    float far_plane = 0;
    float spill = 0;
    /// Reach is tested against this part of the tile. It is all of it, unless the user narrows it.
    Rect region;
  };
  std::array<Sheet, MAX_SHEETS> sheets;

  [[nodiscard]] Rect whole_face() const { return {0, 0, size, size}; }
  [[nodiscard]] Rect region(std::uint32_t face) const {
    return shape == VolumeShape::prism ? sheets[face].region : whole_face();
  }
  /// Whether a view that is a face of both would be found to reach exactly the same boxes.
  [[nodiscard]] bool tests_like(const ViewVolume& other) const {
    return finite && other.finite && shape == other.shape && cube_zoom == other.cube_zoom;
  }

 private:
  void place_sheets(const Views& views, const ViewRun& run);
  /// `slant` bounds the sum of an offset's magnitudes over its depth, for any offset that is in view.
  void allow_for_rounding(float slant);
};

/// How far, in texels, a triangle may spill past its exact outline. Vulkan lets a rasteriser snap vertices
/// to a sixteenth of a texel.
inline constexpr float TEXEL_SLACK = 0.125F;

}  // namespace shadow_cache
