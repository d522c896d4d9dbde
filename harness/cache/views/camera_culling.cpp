#include "shadow_cache/camera_culling.hpp"

#include <algorithm>
#include <cmath>

#include "views/vector_math.hpp"

namespace shadow_cache {
namespace {

/// Relative to the lengths involved, and far more than a shader's rounding.
constexpr double SIGHT_SLACK = 1e-4;
constexpr double FILTER_TEXELS = 3;

/// Whether `beyond(normal, limit)` holds for one of the camera's planes. The camera sees an offset d from
/// itself only if d·normal <= limit.
template <class Beyond>
bool beyond_a_camera_plane(const CameraView& camera, Beyond beyond) {
  const DoubleAxes axes = widened(camera.axes);
  return beyond(axes.forward * -1, 0) || beyond(axes.at(1, 0, -camera.half_width), 0) ||
         beyond(axes.at(-1, 0, -camera.half_width), 0) || beyond(axes.at(0, 1, -camera.half_height), 0) ||
         beyond(axes.at(0, -1, -camera.half_height), 0) || beyond(axes.forward, camera.far_plane);
}

/// A window's sides, from -1 to 1 across its tile, with room for a filter.
struct WindowSides {
  std::array<double, 2> x;
  std::array<double, 2> y;

  explicit WindowSides(const View& view) {
    const auto sides = [&](double first, double count) -> std::array<double, 2> {
      return {(first - FILTER_TEXELS) * 2 / view.tile.size - 1,
              (first + count + FILTER_TEXELS) * 2 / view.tile.size - 1};
    };
    x = sides(view.window.x, view.window.width);
    y = sides(view.window.y, view.window.height);
  }
};

/// Whether the camera's whole frustum, however far it reaches, is outside one of the view's planes.
bool camera_is_outside(const CameraView& camera, const View& view, const WindowSides& sides) {
  const DoubleAxes axes = widened(view.axes);
  const DoubleAxes camera_axes = widened(camera.axes);
  const DoubleVec3 eye = camera.position - view.origin;
  const auto outside = [&](const DoubleVec3& normal, double limit) {
    const double least_along_a_ray = dot(normal, camera_axes.forward) -
                                     std::abs(dot(normal, camera_axes.right)) * camera.half_width -
                                     std::abs(dot(normal, camera_axes.down)) * camera.half_height;
    const double approach = least_along_a_ray >= 0 ? 0 : least_along_a_ray * camera.far_plane;
    return dot(normal, eye) + approach - limit > SIGHT_SLACK * magnitude_sum(normal) * magnitude_sum(eye);
  };
  const auto outside_side = [&](const DoubleVec3& axis, double side, double sign) {
    return view.projection == Projection::perspective ? outside((axis - axes.forward * side) * sign, 0)
                                                      : outside(axis * sign, side * sign);
  };
  return outside_side(axes.right, sides.x[0], -1) || outside_side(axes.right, sides.x[1], 1) ||
         outside_side(axes.down, sides.y[0], -1) || outside_side(axes.down, sides.y[1], 1) ||
         outside(axes.forward, view.far_plane);
}

}  // namespace

bool sees_sphere(const CameraView& camera, const Vec3& center, float range) {
  if (!camera.exists()) return true;
  const DoubleVec3 offset = widened(center) - camera.position;
  const double radius = range + SIGHT_SLACK * (range + magnitude_sum(offset));
  return !beyond_a_camera_plane(camera, [&](const DoubleVec3& normal, double limit) {
    const double past = dot(normal, offset) - limit;
    return past > 0 && past * past > radius * radius * dot(normal, normal);
  });
}

bool sees_view(const CameraView& camera, const View& view) {
  if (!camera.exists()) return true;
  const WindowSides sides(view);
  const DoubleAxes inverse = widened(view.axes).inverse();
  const DoubleVec3 origin = view.origin - camera.position;
  const bool perspective = view.projection == Projection::perspective;
  const double scale = perspective ? view.far_plane : 1;
  std::array<DoubleVec3, 4> far_corners;
  for (std::size_t corner = 0; corner < far_corners.size(); ++corner)
    far_corners[corner] =
        origin + inverse.at(sides.x[corner % 2] * scale, sides.y[corner / 2] * scale, view.far_plane);
  const double size = magnitude_sum(origin) + magnitude_sum(far_corners[0]) + magnitude_sum(far_corners[3]);
  if (!std::isfinite(size)) return true;

  const bool view_is_outside = beyond_a_camera_plane(camera, [&](const DoubleVec3& normal, double limit) {
    const double slack = SIGHT_SLACK * size * magnitude_sum(normal);
    const auto beyond = [&](const DoubleVec3& point) { return dot(normal, point) - limit > slack; };
    // A perspective view narrows to its origin. An orthographic one has no end toward the light.
    return (perspective ? beyond(origin) : dot(normal, inverse.forward) <= 0) &&
           std::ranges::all_of(far_corners, beyond);
  });
  return !view_is_outside && !camera_is_outside(camera, view, sides);
}

}  // namespace shadow_cache
