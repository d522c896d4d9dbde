#include "shadow_cache/cascades.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "shadow_cache/views.hpp"
#include "views/vector_math.hpp"

namespace shadow_cache {
namespace {

static_assert(view_id(1, 0) == view_id(0, MAX_CASCADES) && view_id(0, 1) == view_id(0, 0, MAX_SHEETS));

/// In units of the distance from the camera to a cascade's farthest corner: how far the camera may drift from
/// the middle of a slab, and the slab's half depth. Turning the camera therefore never changes the slab.
constexpr double SLAB_DRIFT = 1;
constexpr double SLAB_HALF_DEPTH = 2.25;
/// Beyond this many texels from the world's origin, a double no longer holds a fraction of one.
constexpr double FARTHEST_TEXEL = 0x1p44;

/// The part of the camera's frustum that one cascade covers.
struct FrustumSlice {
  double far_depth = 0;
  /// The sphere around it, whose centre is on the camera's axis.
  double center_depth = 0;
  double radius = 0;
  /// From the camera to its farthest corner.
  double reach = 0;
  double texel = 0;
};

FrustumSlice frustum_slice(const CameraView& camera, const Sun& sun, std::span<const Tile> tiles,
                           std::size_t index) {
  // Between even and logarithmic splits, without a power function whose bits differ between machines.
  const auto split = [&](std::size_t number) {
    const double share = static_cast<double>(number) / static_cast<double>(tiles.size());
    return sun.distance * (0.25 * share + 0.75 * share * share * share);
  };
  const double near = split(index);
  const double far = split(index + 1);
  const double slope_squared =
      double{camera.half_width} * camera.half_width + double{camera.half_height} * camera.half_height;
  const double center = std::min(far, (near + far) / 2 * (1 + slope_squared));
  const double radius = std::sqrt((far - center) * (far - center) + far * far * slope_squared);
  // Snapping takes up to half of a texel from a side, and a filter needs the rest.
  const std::uint32_t size = tiles[index].size;
  const std::uint32_t spare = std::min(4U, size / 2);
  return {far, center, radius, far * std::sqrt(1 + slope_squared), 2 * radius / (size - spare)};
}

void refuse_unless(bool holds, const char* cause) {
  if (!holds) throw std::invalid_argument(cause);
}

void refuse_what_cannot_fit(const CameraView& camera, const Sun& sun, std::span<const Tile> tiles) {
  refuse_unless(camera.exists() && camera.half_width > 0, "a sun needs a camera with a field of view");
  refuse_unless(std::abs(length(widened(camera.axes.forward)) - 1) < 1e-4,
                "the camera's forward axis is not a unit vector");
  const double direction_length = length(widened(sun.direction));
  refuse_unless(direction_length > 0 && std::isfinite(direction_length),
                "the sun's direction is zero or not finite");
  refuse_unless(sun.distance > 0, "the sun's distance is not above 0");
  refuse_unless(sun.direction_step >= 0 && sun.direction_step <= 180,
                "the sun's direction_step is not from 0 to 180 degrees");
  refuse_unless(sun.layout <= CascadeLayout::one_matrix, "the sun's layout is unknown");
  static_assert(MAX_CASCADES == 8 && MIN_CASCADE_SIZE == 4 && MAX_TILE_SIZE == 32768);
  refuse_unless(!tiles.empty() && tiles.size() <= MAX_CASCADES, "a sun has from 1 to 8 cascades");
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    refuse_unless(tiles[index].size >= MIN_CASCADE_SIZE && tiles[index].size <= MAX_TILE_SIZE,
                  "a cascade's size is not from 4 to 32768");
    const FrustumSlice slice = frustum_slice(camera, sun, tiles, index);
    refuse_unless(slice.texel > 1e-20 && slice.reach < 1e20,
                  "the sun's distance and the camera's field of view give cascades too small or too large");
    refuse_unless((length(camera.position) + slice.reach) / slice.texel < FARTHEST_TEXEL,
                  "the camera's position is not finite, or too far from the origin for the cascades' texels");
  }
}

/// A run of a cascade's texels along one axis that lies in one sheet.
struct SheetSpan {
  /// The texel of the light's plane at which the sheet starts.
  std::int64_t sheet_start = 0;
  std::uint32_t parity = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// The second is empty if the cascade starts where a sheet does.
std::array<SheetSpan, 2> sheet_spans(std::int64_t cascade_start, std::int64_t sheet_corner,
                                     std::uint32_t size) {
  const std::int64_t side = size;
  const std::int64_t wrap = ((cascade_start - sheet_corner) % side + side) % side;
  const std::int64_t start = cascade_start - wrap;
  const std::uint32_t parity = (start - sheet_corner) / side % 2 == 0 ? 0 : 1;
  const auto first = static_cast<std::uint32_t>(wrap);
  return {{{start, parity, first, size - first}, {start + side, 1 - parity, 0, first}}};
}

/// Appends a copy of `shared` for each sheet that the cascade overlaps.
void add_sheets(const View& shared, const std::array<SheetSpan, 2>& columns,
                const std::array<SheetSpan, 2>& rows, const DoubleAxes& axes, double texel, double near_depth,
                std::vector<View>& views) {
  const auto middle = [&](const SheetSpan& span) {
    return (static_cast<double>(span.sheet_start) + shared.tile.size / 2.0) * texel;
  };
  for (const SheetSpan& row : rows) {
    for (const SheetSpan& column : columns) {
      if (row.count == 0 || column.count == 0) continue;
      View& view = views.emplace_back(shared);
      view.origin = axes.at(middle(column), middle(row), near_depth);
      view.window = {column.first, row.first, column.count, row.count};
      view.id += 2 * row.parity + column.parity;
    }
  }
}

}  // namespace

bool CascadeFitter::follow_direction(const Sun& sun) {
  const DoubleVec3 direction = normalized(widened(sun.direction));
  // As chords, since the cosine of a small angle rounds to 1.
  const double step = 2 * std::sin(sun.direction_step * (std::numbers::pi / 360));
  if (count_ > 0 && (direction == direction_ || length(direction - direction_) < step)) return false;
  direction_ = direction;
  return count_ > 0;
}

void CascadeFitter::fit(const CameraView& camera, const Sun& sun, std::span<const Tile> tiles,
                        std::vector<View>& views) {
  refuse_what_cannot_fit(camera, sun, tiles);
  const bool turned = follow_direction(sun);
  const DoubleAxes axes = axes_along(direction_);
  const double camera_depth = dot(camera.position, axes.forward);

  for (std::uint32_t index = 0; index < tiles.size(); ++index) {
    const Tile& tile = tiles[index];
    const FrustumSlice slice = frustum_slice(camera, sun, tiles, index);
    const DoubleVec3 center = camera.position + widened(camera.axes.forward) * slice.center_depth;
    const auto first_texel = [&](const DoubleVec3& axis) {
      return static_cast<std::int64_t>(std::floor(dot(center, axis) / slice.texel - tile.size / 2.0 + 0.5));
    };
    const std::array<std::int64_t, 2> start = {first_texel(axes.right), first_texel(axes.down)};

    Anchor& anchor = anchors_[index];
    if (index >= count_ || turned || std::abs(camera_depth - anchor.slab) > SLAB_DRIFT * slice.reach)
      anchor.slab = std::round(camera_depth / slice.reach) * slice.reach;
    // A sun that has turned is redrawn whole anyway, and one sheet costs less to draw than four.
    if (turned || sun.layout == CascadeLayout::one_matrix) anchor.sheet_corner = start;

    const double near_depth = anchor.slab - SLAB_HALF_DEPTH * slice.reach;
    const double width = slice.texel * tile.size;
    const std::array<SheetSpan, 2> columns = sheet_spans(start[0], anchor.sheet_corner[0], tile.size);
    const std::array<SheetSpan, 2> rows = sheet_spans(start[1], anchor.sheet_corner[1], tile.size);
    Cascade& cascade = cascades_[index];
    cascade = {.origin = axes.at(static_cast<double>(start[0]) * slice.texel,
                                 static_cast<double>(start[1]) * slice.texel, near_depth),
               .axes = {narrowed(axes.right), narrowed(axes.down), narrowed(axes.forward)},
               .width = static_cast<float>(width),
               .depth = static_cast<float>(2 * SLAB_HALF_DEPTH * slice.reach),
               .camera_depth = static_cast<float>(slice.far_depth),
               .tile = tile,
               .wrap_x = columns[0].first,
               .wrap_y = rows[0].first};
    const View shared = {
        .axes = {narrowed(axes.right * (2 / width)), narrowed(axes.down * (2 / width)), cascade.axes.forward},
        .far_plane = cascade.depth,
        .projection = Projection::orthographic,
        .caster_mask = sun.caster_mask,
        .generation = sun.generation,
        .tile = tile,
        .id = view_id(sun.id, index),
        .light = sun.id,
        .group = view_id(sun.id, index),
        .priority = static_cast<float>(tiles.size() - index)};
    add_sheets(shared, columns, rows, axes, slice.texel, near_depth, views);
  }
  count_ = static_cast<std::uint32_t>(tiles.size());
}

}  // namespace shadow_cache
