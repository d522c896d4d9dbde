// Bounds and views, in double precision and with wide margins.
#pragma once

#include <array>
#include <cmath>

#include "test_caches/scene.hpp"

namespace test_caches {

struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  Point operator+(const Point& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Point operator-(const Point& other) const { return {x - other.x, y - other.y, z - other.z}; }
  Point operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

inline Point point(const Floats& values) {
  return {values[0], values[1], values[2]};
}
inline double dot(const Point& a, const Point& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline double length(const Point& a) {
  return std::sqrt(dot(a, a));
}
inline Point magnitudes(const Point& a) {
  return {std::abs(a.x), std::abs(a.y), std::abs(a.z)};
}
inline double distance(const Floats& a, const Floats& b) {
  return length(point(a) - point(b));
}

/// Where a model matrix takes an axis, from 0 to 2.
inline Point model_axis(const Model& model, std::size_t axis) {
  return {model.at(4 * axis), model.at(4 * axis + 1), model.at(4 * axis + 2)};
}
Point transformed(const Model& model, const Point& local);

/// Along the axes of its space.
struct Box {
  Point centre;
  Point half;

  bool operator==(const Box& other) const {
    return length(centre - other.centre) + length(half - other.half) == 0;
  }
};

Box local_box(const Shape& shape);
/// Grown by more than single precision can stray.
Box world_box(const Caster& caster);

struct Sphere {
  Point centre;
  double radius = 0;
};

/// The tangent of the angle between a face's axis and its edge.
double half_width(const Light& light);

/// Whether the sphere meets a cone of this half-angle, in radians, about the spot's direction.
bool meets_cone(const Light& light, double angle, const Sphere& sphere);

struct FaceBasis {
  Point right;
  Point down;
  Point forward;
};

FaceBasis spot_basis(const Light& light, const Point& up);
FaceBasis face_basis(const Light& light, std::uint32_t face);

/// A box's corners as a face sees them: x and y run from -z to z across it, and z is the depth.
using Corners = std::array<Point, 8>;
Corners seen_corners(const Light& light, const FaceBasis& basis, const Box& box);

}  // namespace test_caches
