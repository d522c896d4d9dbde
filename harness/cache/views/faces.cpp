#include "shadow_cache/faces.hpp"

#include <cmath>
#include <numbers>

namespace shadow_cache {
namespace {

using Direction = std::array<double, 3>;

Direction cross(const Direction& a, const Direction& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Direction normalized(const Direction& a) {
  const double length = std::sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
  return {a[0] / length, a[1] / length, a[2] / length};
}

Vec3 scaled_axis(const Direction& a, double scale) {
  return {static_cast<float>(a[0] * scale), static_cast<float>(a[1] * scale),
          static_cast<float>(a[2] * scale)};
}

}  // namespace

std::string_view face_name(LightKind kind, std::uint32_t face) {
  static constexpr std::array<std::string_view, POINT_FACES> NAMES = {"+x", "-x", "+y", "-y", "+z", "-z"};
  return kind == LightKind::point ? NAMES.at(face) : "spot";
}

const FaceAxes& point_face_axes(std::uint32_t face) {
  return CUBE_AXES.at(face);
}

FaceAxes spot_axes(const Vec3& direction, float outer_angle_degrees) {
  const Direction forward = normalized({direction[0], direction[1], direction[2]});
  const Direction up = std::abs(forward[1]) > 0.99 ? Direction{0, 0, 1} : Direction{0, 1, 0};
  const Direction right = normalized(cross(forward, up));
  const double zoom = 1 / std::tan(outer_angle_degrees * std::numbers::pi / 180);
  return {scaled_axis(right, zoom), scaled_axis(cross(forward, right), zoom), scaled_axis(forward, 1)};
}

FaceAxes face_axes(const Lights& lights, std::uint32_t light, std::uint32_t face) {
  if (lights.kinds[light] == LightKind::point) return point_face_axes(face);
  return spot_axes(lights.directions[light], lights.outer_angles[light]);
}

}  // namespace shadow_cache
