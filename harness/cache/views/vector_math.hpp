// Vectors in double, for making views. Nothing here runs for each caster.
#pragma once

#include <cmath>

#include "shadow_cache/geometry.hpp"

namespace shadow_cache {

inline DoubleVec3 widened(const Vec3& a) {
  return {a[0], a[1], a[2]};
}
inline Vec3 narrowed(const DoubleVec3& a) {
  return {static_cast<float>(a[0]), static_cast<float>(a[1]), static_cast<float>(a[2])};
}

inline DoubleVec3 operator+(const DoubleVec3& a, const DoubleVec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline DoubleVec3 operator-(const DoubleVec3& a, const DoubleVec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline DoubleVec3 operator*(const DoubleVec3& a, double scale) {
  return {a[0] * scale, a[1] * scale, a[2] * scale};
}

inline double dot(const DoubleVec3& a, const DoubleVec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline DoubleVec3 cross(const DoubleVec3& a, const DoubleVec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double length(const DoubleVec3& a) {
  return std::sqrt(dot(a, a));
}
inline DoubleVec3 normalized(const DoubleVec3& a) {
  const double size = length(a);
  return {a[0] / size, a[1] / size, a[2] / size};
}
template <class Real>
Real magnitude_sum(const std::array<Real, 3>& a) {
  return std::abs(a[0]) + std::abs(a[1]) + std::abs(a[2]);
}

struct DoubleAxes {
  DoubleVec3 right;
  DoubleVec3 down;
  DoubleVec3 forward;

  /// The offset with these coordinates.
  [[nodiscard]] DoubleVec3 at(double x, double y, double z) const {
    return right * x + down * y + forward * z;
  }

  /// The axes whose `at` gives the offset that has given dot products with these. They are not finite if
  /// these lie in a plane.
  [[nodiscard]] DoubleAxes inverse() const {
    const double scale = 1 / dot(right, cross(down, forward));
    return {cross(down, forward) * scale, cross(forward, right) * scale, cross(right, down) * scale};
  }
};

inline DoubleAxes widened(const FaceAxes& axes) {
  return {widened(axes.right), widened(axes.down), widened(axes.forward)};
}

/// Unit axes around a unit vector, oriented as `spot_axes` says.
inline DoubleAxes axes_along(const DoubleVec3& forward) {
  const DoubleVec3 up = std::abs(forward[1]) > 0.99 ? DoubleVec3{0, 0, 1} : DoubleVec3{0, 1, 0};
  const DoubleVec3 right = normalized(cross(forward, up));
  return {right, cross(forward, right), forward};
}

}  // namespace shadow_cache
