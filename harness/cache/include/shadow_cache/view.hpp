// One map, described without a kind of light. These structs have the layout of their C counterparts, and
// never change.
#pragma once

#include <cstdint>

#include "shadow_cache/geometry.hpp"

namespace shadow_cache {

/// Where a view's texels are kept: a square of one layer of one atlas, and the viewport that it is drawn
/// through. Atlases 0 and 1 are those of the point and spot lights' rows. Other numbers are the caller's.
struct Tile {
  std::uint32_t atlas = 0;
  std::uint32_t layer = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t size = 0;

  /// Counted from the tile's own corner, as windows and redraws are.
  [[nodiscard]] Rect whole() const { return {0, 0, size, size}; }
  /// A rectangle of the tile, counted from the layer's corner.
  [[nodiscard]] Rect in_layer(const Rect& rect) const {
    return {x + rect.x, y + rect.y, rect.width, rect.height};
  }
  bool operator==(const Tile&) const = default;
};

inline constexpr std::uint32_t MAX_TILE_SIZE = 1U << 15U;

enum class Projection : std::uint32_t { perspective, orthographic };

/// With d a point's offset from `origin`, its depth is d·forward, and it falls at (d·right, d·down), divided
/// by the depth if the view is a perspective one. (-1, -1) is the outer corner of the tile's texel (0, 0),
/// and (1, 1) the opposite corner. The axes may be mirrored, scaled unevenly or sheared.
///
/// The geometry, mask, generation and tile are the view's key. A new key redraws its window.
struct View {
  DoubleVec3 origin{};
  FaceAxes axes;
  /// Depths. An orthographic view also takes every caster that is nearer than `near_plane`, however far
  /// away: draw it with depth clamping.
  float near_plane = 0;
  float far_plane = 0;
  Projection projection = Projection::perspective;
  std::uint32_t caster_mask = ~0U;
  /// Stands for whatever else the texels depend on, such as a depth bias. Advance it to have them redrawn.
  std::uint32_t generation = 0;
  Tile tile;
  /// The part of the tile that the view owns, which is not empty. No two windows share a texel of an atlas.
  /// When it grows, only the difference is redrawn.
  Rect window;
  /// Kept while the view exists. Unstable or repeated ids cost redraws, never texels.
  std::uint32_t id = 0;
  /// The id of its light, which causes name as their culprit.
  std::uint32_t light = 0;
  /// The same in consecutive views that belong together, such as a cube's faces or a cascade's sheets.
  std::uint32_t group = 0;
  /// Under a budget, the higher goes first among views with one deadline.
  float priority = 0;
  /// With 0 it keeps its window and is not drawn. It is right on the frame that it is wanted again.
  std::uint32_t wanted = 1;

  /// Whether both put every point at the same place in their tiles. A NaN equals nothing.
  [[nodiscard]] bool same_geometry(const View& other) const {
    return origin == other.origin && axes == other.axes && near_plane == other.near_plane &&
           far_plane == other.far_plane && projection == other.projection;
  }
  bool operator==(const View&) const = default;
};

/// The perspective camera whose picture the shadows are for. All zeros say that there is none.
struct CameraView {
  DoubleVec3 position{};
  /// Unit vectors at right angles.
  FaceAxes axes;
  /// From the middle of the picture to its edges, at a depth of 1.
  float half_width = 0;
  float half_height = 0;
  float near_plane = 0;
  /// It may be infinite.
  float far_plane = 0;
  /// The picture's height in pixels.
  std::uint32_t height = 0;

  [[nodiscard]] bool exists() const { return half_height > 0; }
  bool operator==(const CameraView&) const = default;
};

}  // namespace shadow_cache
