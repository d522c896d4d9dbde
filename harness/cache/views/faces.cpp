#include "shadow_cache/faces.hpp"

#include <cmath>
#include <numbers>

#include "views/vector_math.hpp"

namespace shadow_cache {

std::string_view face_name(LightKind kind, std::uint32_t face) {
  static constexpr std::array<std::string_view, POINT_FACES> NAMES = {"+x", "-x", "+y", "-y", "+z", "-z"};
  return kind == LightKind::point ? NAMES.at(face) : "spot";
}

const FaceAxes& point_face_axes(std::uint32_t face) {
  return CUBE_AXES.at(face);
}

FaceAxes spot_axes(const Vec3& direction, float outer_angle_degrees) {
  const auto [right, down, forward] = axes_along(normalized(widened(direction)));
  const double zoom = 1 / std::tan(outer_angle_degrees * std::numbers::pi / 180);
  return {narrowed(right * zoom), narrowed(down * zoom), narrowed(forward)};
}

FaceAxes face_axes(const Lights& lights, std::uint32_t light, std::uint32_t face) {
  if (lights.kinds[light] == LightKind::point) return point_face_axes(face);
  return spot_axes(lights.directions[light], lights.outer_angles[light]);
}

}  // namespace shadow_cache
