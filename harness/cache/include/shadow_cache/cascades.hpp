// Makes a sun's views from a camera. It is a helper: the policies know only the views.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "shadow_cache/view.hpp"

namespace shadow_cache {

inline constexpr std::uint32_t MAX_CASCADES = 8;
inline constexpr std::uint32_t MIN_CASCADE_SIZE = 4;
/// The most views that one cascade has.
inline constexpr std::uint32_t MAX_SHEETS = 4;

enum class CascadeLayout : std::uint32_t {
  /// The light's plane is tiled with sheets, each as large as the map and with a matrix that never changes.
  /// A cascade is a view of each sheet that it overlaps. Its map wraps around, and a step of the camera
  /// redraws only the strips that came into it.
  sheets,
  /// One view for each cascade, whose matrix follows the camera. It covers the same texels, without wrapping.
  one_matrix
};

struct Sun {
  /// The light's id.
  std::uint32_t id = 0;
  /// The way that its light travels. Any length but zero.
  Vec3 direction = {0, -1, 0};
  /// The cascades cover the camera's frustum out to this depth.
  float distance = 60;
  /// In degrees. The maps keep their direction until `direction` is this far from it.
  float direction_step = 0;
  std::uint32_t caster_mask = ~0U;
  std::uint32_t generation = 0;
  CascadeLayout layout = CascadeLayout::sheets;
};

/// How to read one cascade. With n the tile's size, texel (x, y) looks along `forward` from
/// origin + (right * (x + 0.5) + down * (y + 0.5)) * width / n, as far as `depth`. It is kept in the tile at
/// ((x + wrap_x) mod n, (y + wrap_y) mod n).
struct Cascade {
  DoubleVec3 origin{};
  /// Unit vectors.
  FaceAxes axes;
  float width = 0;
  float depth = 0;
  /// It covers the camera's frustum from the previous cascade's `camera_depth` to its own. From a size of 8
  /// up, there is at least a texel and a half to spare on each side.
  float camera_depth = 0;
  Tile tile;
  std::uint32_t wrap_x = 0;
  std::uint32_t wrap_y = 0;

  bool operator==(const Cascade&) const = default;
};

/// Follows one sun from frame to frame. A cascade's texel size depends on the camera's field of view, the
/// sun's distance and the tile's size, and so stays as it is when the camera moves or turns.
class CascadeFitter {
 public:
  /// Appends the views of one cascade for each tile, nearest first. Their ids are those of `view_id`. Throws
  /// std::invalid_argument with the cause, having changed nothing, if no cascades can be fitted.
  void fit(const CameraView& camera, const Sun& sun, std::span<const Tile> tiles, std::vector<View>& views);

  /// Those of the latest `fit`.
  [[nodiscard]] std::span<const Cascade> cascades() const { return {cascades_.data(), count_}; }

 private:
  /// What a cascade's matrices are tied to, so that they do not follow the camera.
  struct Anchor {
    /// The middle of the depth range, along the sun's direction.
    double slab = 0;
    /// The texel of the light's plane at which a sheet starts.
    std::array<std::int64_t, 2> sheet_corner{};
  };

  /// Returns whether the maps' direction changed.
  bool follow_direction(const Sun& sun);

  std::uint32_t count_ = 0;
  DoubleVec3 direction_{};
  std::array<Anchor, MAX_CASCADES> anchors_{};
  std::array<Cascade, MAX_CASCADES> cascades_{};
};

}  // namespace shadow_cache
