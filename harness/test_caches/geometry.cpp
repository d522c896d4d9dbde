#include "test_caches/geometry.hpp"

#include <algorithm>
#include <numbers>

namespace test_caches {
namespace {

constexpr double ROUNDING = 1e-5;

Point unit_cross(const Point& a, const Point& b) {
  const Point product{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  return product * (1 / length(product));
}

Point unit_direction(const Light& light) {
  const Point direction = point(light.view.direction);
  return direction * (1 / length(direction));
}

/// How far from its centre a box of this size reaches along each of the world's axes.
Point turned_extent(const Model& model, const Point& half) {
  return magnitudes(model_axis(model, 0)) * half.x + magnitudes(model_axis(model, 1)) * half.y +
         magnitudes(model_axis(model, 2)) * half.z;
}

Box grown(const Box& box, double margin) {
  return {box.centre, box.half + Point{margin, margin, margin}};
}

}  // namespace

Point transformed(const Model& model, const Point& local) {
  return model_axis(model, 0) * local.x + model_axis(model, 1) * local.y + model_axis(model, 2) * local.z +
         model_axis(model, 3);
}

Box local_box(const Shape& shape) {
  return {(point(shape.most) + point(shape.least)) * 0.5, (point(shape.most) - point(shape.least)) * 0.5};
}

Box world_box(const Caster& caster) {
  const Box local = local_box(caster.shape);
  const double largest_term = length(turned_extent(caster.model, magnitudes(local.centre) + local.half)) +
                              length(point(caster.position()));
  return grown({transformed(caster.model, local.centre), turned_extent(caster.model, local.half)},
               ROUNDING * largest_term);
}

double half_width(const Light& light) {
  return light.spot ? std::tan(light.view.cone * std::numbers::pi / 180) : 1;
}

bool meets_cone(const Light& light, double angle, const Sphere& sphere) {
  const Point offset = sphere.centre - point(light.view.position);
  const double away = length(offset);
  if (away <= sphere.radius) return true;
  const double off_axis = std::acos(std::clamp(dot(offset, unit_direction(light)) / away, -1.0, 1.0));
  return off_axis <= angle + std::asin(sphere.radius / away) + ROUNDING;
}

FaceBasis spot_basis(const Light& light, const Point& up) {
  const Point forward = unit_direction(light);
  const Point right = unit_cross(forward, up);
  return {right, unit_cross(forward, right), forward};
}

FaceBasis face_basis(const Light& light, std::uint32_t face) {
  if (light.spot)
    return spot_basis(light, std::abs(unit_direction(light).y) > 0.99 ? Point{0, 0, 1} : Point{0, 1, 0});
  const double sign = face % 2 == 0 ? 1 : -1;
  if (face < 2) return {{0, 0, -sign}, {0, -1, 0}, {sign, 0, 0}};
  if (face < 4) return {{1, 0, 0}, {0, 0, sign}, {0, sign, 0}};
  return {{sign, 0, 0}, {0, -1, 0}, {0, 0, sign}};
}

Corners seen_corners(const Light& light, const FaceBasis& basis, const Box& box) {
  const Point offset = box.centre - point(light.view.position);
  const Point half = grown(box, ROUNDING * length(offset)).half;
  const double zoom = 1 / half_width(light);
  Corners corners;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const auto side = [index](std::size_t bit) { return (index & bit) != 0 ? 1.0 : -1.0; };
    const Point corner = offset + Point{side(1) * half.x, side(2) * half.y, side(4) * half.z};
    corners[index] = {dot(corner, basis.right) * zoom, dot(corner, basis.down) * zoom,
                      dot(corner, basis.forward)};
  }
  return corners;
}

}  // namespace test_caches
