// The stage's camera, suns and packed atlas.
#include <algorithm>
#include <bit>

#include "scene/limits.hpp"
#include "soak/stage.hpp"

namespace shadowbench::soak {

bool Stage::is_sun(Key light) const {
  return scene.field_or(light, "type", std::string()) == "directional";
}

Key Stage::add_sun() {
  glm::vec3 direction = light_direction();
  direction.y = 0 - std::abs(direction.y);
  // A position and a range mean nothing to it, and let the edits of any light apply.
  return add(Section::lights, {{"type", "directional"},
                               {"position", origin_},
                               {"range", unit_},
                               {"direction", direction},
                               {"distance", sun_distance()},
                               {"cascades", cascade_count()},
                               {"size", cascade_size()}});
}

void Stage::pack() {
  packed_ = true;
  largest_face_ = std::clamp(std::bit_floor(largest_face_) / 2, scene_limits::LEAST_CASCADE_SIZE,
                             scene_limits::PACKED_SIZE / 8);
  for (const char* size : {"point_size", "spot_size"}) scene.set(ATLAS, size, face_size());
  const Packing packing{
      .size = packed_size(), .patience = dice.pick({1U, 2U, 3U, 8U}), .auto_sizes = dice.one_in(4)};
  scene.set(ATLAS, "packed", packing);
}

std::uint32_t Stage::packed_size() {
  return largest_face_ * dice.pick({4U, 4U, 8U});
}

void Stage::place_camera() {
  const float distance = unit_ * dice.between(6, 14);
  scene.set(CAMERA, "position", origin_ + dice.direction() * distance);
  scene.set(CAMERA, "target", origin_ + dice.in_cube(unit_ * 2));
}

glm::vec3 Stage::camera_position() const {
  return scene.field_or(CAMERA, "position", origin_);
}

glm::vec3 Stage::camera_forward() const {
  return glm::normalize(scene.field_or(CAMERA, "target", origin_) - camera_position());
}

float Stage::sun_distance() {
  const float distance = unit_ * (extreme() ? dice.magnitude(0.5, 900) : dice.between(10, 30));
  return std::max(distance, 2 * static_cast<float>(scene_limits::LEAST_SUN_DISTANCE));
}

std::uint32_t Stage::cascade_size() {
  return std::max(std::bit_floor(largest_face_ >> dice.pick({0U, 1U, 1U, 1U, 2U, 3U})),
                  scene_limits::LEAST_CASCADE_SIZE);
}

std::uint32_t Stage::cascade_count() {
  return extreme() ? dice.from_to(1, scene_limits::CASCADES) : dice.from_to(1, 3);
}

float Stage::field_of_view() {
  return extreme() ? dice.magnitude(1, 170) : dice.between(25, 70);
}

}  // namespace shadowbench::soak
