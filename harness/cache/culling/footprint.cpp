#include "culling/footprint.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "culling/world_box.hpp"

namespace shadow_cache {
namespace {

constexpr std::size_t CORNERS = 8;
/// Bit i of a corner's index says which end of axis i it is on.
using CornerValues = std::array<float, CORNERS>;

float dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline CornerValues corners_along(const Vec3& direction, const Vec3& center,
                                  const std::array<Vec3, 3>& half_axes) {
  static constexpr std::array<CornerValues, 3> SIGNS = {
      {{-1, 1, -1, 1, -1, 1, -1, 1}, {-1, -1, 1, 1, -1, -1, 1, 1}, {-1, -1, -1, -1, 1, 1, 1, 1}}};
  const float middle = dot(direction, center);
  const Vec3 steps = {dot(direction, half_axes[0]), dot(direction, half_axes[1]),
                      dot(direction, half_axes[2])};
  CornerValues values;
#pragma GCC unroll 1
  for (std::size_t corner = 0; corner < CORNERS; ++corner) {
    values[corner] =
        middle + SIGNS[0][corner] * steps[0] + SIGNS[1][corner] * steps[1] + SIGNS[2][corner] * steps[2];
  }
  return values;
}

struct Interval {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void include(float value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

Interval span_of(const CornerValues& values) {
  // In halves, since a running minimum waits on each comparison in turn.
  Vec4 low;
  Vec4 high;
  for (std::size_t i = 0; i < 4; ++i) {
    low[i] = std::min(values[i], values[i + 4]);
    high[i] = std::max(values[i], values[i + 4]);
  }
  return {std::min(std::min(low[0], low[1]), std::min(low[2], low[3])),
          std::max(std::max(high[0], high[1]), std::max(high[2], high[3]))};
}

/// Where the part of the box that lies beyond `near` falls along one side of the face. That part is convex,
/// so its corners bound it: those of the box, and the points where an edge crosses the plane.
Interval project(const CornerValues& across, const CornerValues& depth, float near, bool crosses_near) {
  CornerValues projected;
  for (std::size_t corner = 0; corner < CORNERS; ++corner) projected[corner] = across[corner] / depth[corner];
  if (!crosses_near) return span_of(projected);

  Interval span;
  for (std::size_t inside = 0; inside < CORNERS; ++inside) {
    if (depth[inside] < near) continue;
    span.include(projected[inside]);
    for (const std::size_t outside : {inside ^ 1U, inside ^ 2U, inside ^ 4U}) {
      if (depth[outside] >= near) continue;
      const float along = (depth[inside] - near) / (depth[inside] - depth[outside]);
      span.include((across[inside] + along * (across[outside] - across[inside])) / near);
    }
  }
  return span;
}

/// The first texel and the number of texels that a span of -1 to 1 coordinates touches.
std::pair<std::uint32_t, std::uint32_t> texels_under(Interval span, float margin, std::uint32_t size) {
  const auto side = static_cast<float>(size);
  const float low = (span.low - margin + 1) * side / 2 - TEXEL_SLACK;
  const float high = (span.high + margin + 1) * side / 2 + TEXEL_SLACK;
  if (high < 0 || low >= side) return {0, 0};
  const std::uint32_t first = low > 0 ? static_cast<std::uint32_t>(low) : 0;
  const std::uint32_t end = high < side ? static_cast<std::uint32_t>(high) + 1 : size;
  return {first, end - first};
}

}  // namespace

Footprint::Footprint(const Matrix& model, const Box& box, const ViewVolume& light) : light_(light) {
  const WorldBox world = transformed(model, box);
  float size = world.size;
  for (std::size_t row = 0; row < 3; ++row) {
    center_[row] = world.center[row] - light.position[row];
    size += std::abs(light.position[row]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      half_axes_[axis][row] = model[4 * axis + row] * (0.5F * (box.max[axis] - box.min[axis]));
    }
  }
  slack_ = is_affine(model) && light.finite && size < UNBOUNDED ? size * ROUNDING_SLACK : UNBOUNDED;
}

Rect Footprint::on_face(std::uint32_t face) const {
  if (slack_ == UNBOUNDED) return light_.whole_face();
  const FaceAxes& axes = light_.axes(face);
  const CornerValues depth = corners_along(axes.forward, center_, half_axes_);
  const Interval depths = span_of(depth);
  const float near = light_.near_plane - slack_;
  if (depths.high < near || depths.low > light_.far_plane + slack_) return {};

  // Errors in position grow as they near the light, until they could land anywhere.
  const float nearest = std::max(depths.low, near);
  if (nearest <= 2 * slack_) return light_.whole_face();
  const float zoom = std::abs(axes.right[0]) + std::abs(axes.right[1]) + std::abs(axes.right[2]);
  const float margin = 2 * slack_ * (zoom + 1) / nearest;

  const auto texels_along = [&](const Vec3& side) {
    const Interval span = project(corners_along(side, center_, half_axes_), depth, near, depths.low < near);
    return texels_under(span, margin, light_.size);
  };
  const auto [x, width] = texels_along(axes.right);
  const auto [y, height] = texels_along(axes.down);
  return {x, y, width, height};
}

}  // namespace shadow_cache
