#include "engine/viewing/engine_view.hpp"

#include <cmath>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace shadowbench {
namespace {

double pixels_per_slope(const EngineCamera& camera) {
  return camera.height / 2.0 / std::tan(glm::radians(camera.fov / 2));
}

}  // namespace

EngineCamera EngineCamera::framing(const glm::dvec3& centre, double radius, const glm::dvec3& from) {
  EngineCamera camera;
  const double distance = radius / std::sin(glm::radians(camera.fov / 2));
  camera.position = centre + glm::normalize(from) * distance;
  camera.near_plane = distance - 2 * radius;
  camera.far_plane = distance + 2 * radius;
  camera.aim_at(centre);
  return camera;
}

void EngineCamera::aim_at(const glm::dvec3& target) {
  const glm::dvec3 back = glm::normalize(position - target);
  const glm::dvec3 up = std::abs(back.y) > 0.999 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0);
  const glm::dvec3 right = glm::normalize(glm::cross(up, back));
  axes = {right, glm::cross(back, right), back};
}

std::optional<glm::dvec2> EngineCamera::project(const glm::dvec3& point) const {
  const glm::dvec3 seen = (point - position) * axes;
  const double scale = pixels_per_slope(*this) / -seen.z;
  const glm::dvec2 pixel(width / 2.0 + seen.x * scale, height / 2.0 - seen.y * scale);
  const bool in_view = -seen.z > near_plane && -seen.z < far_plane && pixel.x >= 0 && pixel.x < width &&
                       pixel.y >= 0 && pixel.y < height;
  return in_view ? std::optional(pixel) : std::nullopt;
}

glm::dvec3 EngineCamera::ray(const glm::dvec2& pixel) const {
  const double scale = pixels_per_slope(*this);
  return axes * glm::dvec3((pixel.x - width / 2.0) / scale, (height / 2.0 - pixel.y) / scale, -1);
}

}  // namespace shadowbench
