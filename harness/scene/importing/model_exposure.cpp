// The lit view has no exposure, and exporters write candelas by the thousand: Blender's default lamp is
// 54,000.
#include <algorithm>
#include <cmath>
#include <functional>

#include <glm/trigonometric.hpp>

#include "scene/importing/model_staging.hpp"

namespace shadowbench {
namespace {

struct Incidence {
  double strength = 0;
  /// From the surface.
  Ray to_light;
};

/// As the lit view shades, without shadows and with a hard edge to the cone.
Incidence incidence(const LightEntry& light, const ModelPlayer& player, const glm::dvec3& point,
                    const glm::dvec3& normal) {
  const double power = double{light.intensity} * std::max({light.color.r, light.color.g, light.color.b});
  const glm::dvec3 forward = light.direction_node ? player.direction(*light.direction_node) : light.direction;
  if (light.sun) return {-glm::dot(normal, forward) * power, {point, -forward}};
  const glm::dvec3 offset =
      glm::dvec3(light.position_node ? player.position(*light.position_node) : light.position) - point;
  const double distance = glm::length(offset);
  if (distance == 0 || distance >= light.range) return {};
  if (light.kind == LightKind::spot &&
      -glm::dot(offset, forward) < distance * std::cos(glm::radians(light.outer_angle)))
    return {};
  const double window = 1 - std::pow(distance / light.range, 4);
  return {glm::dot(normal, offset) * power * window * window / (distance * distance * distance),
          {point, offset, 1}};
}

/// The light that reaches the camera along a ray, in the strongest channel, as if textures were white.
double brightness_along(const Ray& ray, const std::vector<LightEntry>& lights,
                        const PosedSurfaces& surfaces) {
  constexpr std::size_t MOST_LIGHTS = 8;
  const std::optional<PosedSurfaces::Hit> hit = surfaces.first_hit(ray);
  if (!hit) return 0;
  const glm::dvec3 point = ray.origin + ray.direction * hit->distance + hit->normal * (hit->distance * 1e-4);
  std::vector<Incidence> arriving;
  for (const LightEntry& light : lights) {
    const Incidence one = incidence(light, surfaces.player(), point, hit->normal);
    if (light.shadows && one.strength > 0) arriving.push_back(one);
  }
  std::ranges::sort(arriving, std::greater(), &Incidence::strength);
  arriving.resize(std::min(arriving.size(), MOST_LIGHTS));
  double sum = 0;
  for (const Incidence& one : arriving) sum += surfaces.first_hit(one.to_light) ? 0 : one.strength;

  const gltf::Model& model = surfaces.player().imported().model;
  const std::optional<std::uint32_t> material =
      model.primitives[*model.nodes[surfaces.pieces()[hit->piece].node].primitive].material;
  const glm::vec4 albedo = material ? model.materials[*material].base_color : glm::vec4(1);
  return sum * std::max({albedo.r, albedo.g, albedo.b});
}

}  // namespace

std::optional<double> exposure_in_view(const std::vector<LightEntry>& lights, const Camera& camera,
                                       const PosedSurfaces& surfaces) {
  constexpr int RAYS_A_SIDE = 20;
  const glm::dvec3 forward = glm::normalize(glm::dvec3(camera.target) - glm::dvec3(camera.position));
  const glm::dvec3 right = glm::normalize(
      glm::cross(forward, std::abs(forward.y) > 0.99 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0)));
  const double half_height = std::tan(glm::radians(double{camera.fov}) / 2);
  const auto across = [](int index) { return (2.0 * index + 1) / RAYS_A_SIDE - 1; };
  std::vector<double> lit;
  for (int y = 0; y < RAYS_A_SIDE; ++y) {
    for (int x = 0; x < RAYS_A_SIDE; ++x) {
      const glm::dvec3 aside =
          right * (across(x) * camera.width / camera.height) + glm::cross(right, forward) * across(y);
      const double brightness =
          brightness_along({camera.position, forward + aside * half_height}, lights, surfaces);
      if (std::isnormal(brightness)) lit.push_back(brightness);
    }
  }
  if (lit.empty()) return std::nullopt;
  // The patch of wall beside a lamp may clip, as it would in a photograph.
  constexpr double SHARE_BELOW_WHITE = 0.95;
  constexpr double NEARLY_WHITE = 0.8;
  constexpr double TOO_DARK = 0.1;
  std::ranges::sort(lit);
  const double highlight = lit[static_cast<std::size_t>(SHARE_BELOW_WHITE * static_cast<double>(lit.size()))];
  return highlight > 1 || highlight < TOO_DARK ? highlight / NEARLY_WHITE : 1;
}

double exposure_from_bounds(const std::vector<LightEntry>& lights, const ModelSweep& sweep) {
  constexpr double TOO_BRIGHT = 4;
  double brightest = 0;
  for (const LightEntry& light : lights) {
    const double distance = std::min<double>(
        std::max(glm::distance(glm::dvec3(light.position), sweep.centre()), sweep.radius() / 3),
        light.range / 2);
    brightest = std::max(brightest, light.sun ? light.intensity : light.intensity / (distance * distance));
  }
  return brightest > TOO_BRIGHT ? brightest : 1;
}

}  // namespace shadowbench
