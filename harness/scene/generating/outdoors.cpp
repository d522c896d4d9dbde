#include "scene/generating/outdoors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include <glm/geometric.hpp>

namespace shadowbench {
namespace {

float walk_radius(const GenerateOptions& options, float width) {
  return std::max({width * 0.3F, 4.0F, static_cast<float>(options.camera_speed)});
}

/// Steps of `camera_speed` around the circle, turning with it.
Motion camera_walk(const GenerateOptions& options, float width) {
  const float radius = walk_radius(options, width);
  const double period = std::numbers::pi / std::asin(options.camera_speed / (2.0 * radius));
  return {.orbit = radius, .spin = {0, -360 / period, 0}, .period = static_cast<float>(period)};
}

}  // namespace

Camera generated_camera(const GenerateOptions& options, float width) {
  if (options.suns == 0 && options.camera_speed == 0) {
    const float distance = std::clamp(width, 12.0F, 120.0F);
    return {.position = glm::vec3(0.22F, 0.52F, 0.62F) * distance,
            .target = glm::vec3(0.03F, 0, 0.09F) * distance,
            .fov = 50};
  }
  const glm::vec3 eye(walk_radius(options, width), 2.5F, 0);
  return {.position = eye,
          .target = eye + glm::vec3(-7, -2, 7),
          .fov = 50,
          .ambient = options.suns > 0 ? 0.15F : Camera{}.ambient};
}

void add_camera_and_suns(const GenerateOptions& options, float width, SceneBuilder& scene) {
  Camera camera = generated_camera(options, width);
  camera.cull_lights = options.cull_lights != 0;
  if (options.camera_speed > 0) {
    scene.settings.camera_motion = std::make_shared<const Motion>(camera_walk(options, width));
    const glm::vec3 to_centre(-camera.position.x, 0, 0);
    camera.position += to_centre;
    camera.target += to_centre;
  }
  scene.settings.camera = camera;

  constexpr double DEGREES_APART = 137.5;
  for (std::uint32_t i = 0; i < options.suns; ++i) {
    LightEntry light;
    light.direction = rotation_matrix({0, DEGREES_APART * i, 0}) * glm::normalize(glm::dvec3(0.4, -1, -0.3));
    light.color = {1, 0.96F, 0.88F};
    light.intensity = 0.8F / static_cast<float>(options.suns);
    light.sun = Sun{.cascades = options.cascades, .size = options.size};
    light.placed = false;
    if (options.sun_speed > 0)
      light.motion = std::make_shared<const Motion>(Motion{.spin = {0, options.sun_speed, 0}});
    scene.lights.add(fmt::format("sun_{}", i), light);
  }
}

std::optional<GenerateProblem> find_sun_or_camera_problem(const GenerateOptions& options) {
  using Limit = std::tuple<const char*, double, double>;
  for (const auto& [key, value, most] :
       {Limit{"suns", options.suns, scene_limits::SUNS},
        {"cascades", options.cascades, scene_limits::CASCADES},
        {"sun_speed", options.sun_speed, scene_limits::SUN_SPEED},
        {"camera_speed", options.camera_speed, scene_limits::CAMERA_SPEED}}) {
    if (value > most) return {{key, fmt::format("{} is more than the limit, {}", value, most)}};
  }
  if (options.cascades == 0) return {{"cascades", "0 is out of range: the least is 1"}};
  if (options.suns == 0) {
    if (options.sun_speed > 0) return {{"sun_speed", "there is no sun to turn; set suns too"}};
    if (options.cascades != GenerateOptions{}.cascades)
      return {{"cascades", "there is no sun to have them; set suns too"}};
  } else if (options.size < scene_limits::LEAST_CASCADE_SIZE) {
    return {{"size", fmt::format("{} is too small for a sun, which needs {}", options.size,
                                 scene_limits::LEAST_CASCADE_SIZE)}};
  }
  return std::nullopt;
}

}  // namespace shadowbench
