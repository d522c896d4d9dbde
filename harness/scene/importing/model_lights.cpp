// An imported model's lights: the file's own, and those that are filled in.
#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/importing/model_staging.hpp"
#include "scene/limits.hpp"
#include "scene/playing/driven_fields.hpp"

namespace shadowbench {
namespace {

constexpr double RANGE_MARGIN = 1.25;

float range_within_limits(double range) {
  return static_cast<float>(std::clamp(range, scene_limits::LEAST_RANGE, scene_limits::MAGNITUDE));
}

/// From anywhere on its path, the light reaches all of the model.
double covering_range(const gltf::Bounds& path, const ModelSweep& sweep) {
  constexpr double EMPTY_MODEL_RANGE = 10;
  if (sweep.all_surfaces.empty()) return EMPTY_MODEL_RANGE;
  return std::max(farthest_apart(path, sweep.all_surfaces), sweep.radius()) * RANGE_MARGIN;
}

/// From anywhere on its path, the light reaches some surface on every frame.
double least_useful_range(const gltf::Bounds& path, const ModelSweep& sweep, double enough) {
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [bounds, moves] : sweep.surfaces) {
    if (bounds.empty()) continue;
    const double whole = farthest_apart(path, bounds) * RANGE_MARGIN;
    const double part = 2 * (distance_to(bounds, path.centre()) + path.diagonal() / 2);
    least = std::min({least, whole, moves ? whole : part});
    if (least <= enough) break;
  }
  return least;
}

/// The illuminance at which a lamp without a range ends. Not every exporter writes candelas, so in a dim file
/// it is lower.
double lux_at_range(const ImportedModel& imported, const ModelSweep& sweep) {
  constexpr double LUX = 25;
  constexpr double LEAST_RANGE_OF_BRIGHTEST = 8;
  double brightest = std::numeric_limits<float>::min();
  for (const auto& [node, path] : sweep.paths) {
    const std::optional<std::uint32_t> light = imported.model.nodes[node].light;
    if (light && imported.model.lights[*light].type != gltf::LightType::directional)
      brightest = std::max<double>(brightest, path.peak_intensity);
  }
  return std::min(LUX, brightest / (LEAST_RANGE_OF_BRIGHTEST * LEAST_RANGE_OF_BRIGHTEST));
}

LightEntry light_of_node(const ImportedModel& imported, std::uint32_t node, const ModelSweep::Path& path) {
  gltf::Light light = imported.model.lights[*imported.model.nodes[node].light];
  light.intensity = path.peak_intensity;
  LightEntry entry{{.name = imported.model.nodes[node].light_name,
                    .kind = light.type == gltf::LightType::spot ? LightKind::spot : LightKind::point,
                    .position = path.bounds.centre()}};
  for (const gltf::Property property : gltf::LIGHT_PROPERTIES)
    set_light_field(property, light, imported, entry);
  if (light.type == gltf::LightType::directional) entry.sun = Sun{};
  entry.placed = !entry.sun;
  entry.shadows = path.is_ever_shown;
  entry.position_node = node;
  entry.direction_node = node;
  return entry;
}

LightEntry filled_in_light(std::string name, const glm::dvec3& position, double range, double distance,
                           double brightness) {
  return {
      {.name = std::move(name),
       .position = position,
       .range = range_within_limits(range),
       .intensity = static_cast<float>(std::min(brightness * distance * distance, scene_limits::MAGNITUDE))}};
}

}  // namespace

std::vector<LightEntry> lights_from_file(const ImportedModel& imported, const ModelSweep& sweep,
                                         std::vector<std::string>& notes) {
  const double lux = lux_at_range(imported, sweep);
  std::vector<LightEntry> lights;
  std::uint32_t suns = 0;
  bool any_covers = false;
  bool any_clamped = false;
  std::vector<float> derived;
  for (const auto& [node, path] : sweep.paths) {
    if (!imported.model.nodes[node].light) continue;
    const gltf::Light& light = imported.model.lights[*imported.model.nodes[node].light];
    if (light.type == gltf::LightType::directional && ++suns > scene_limits::SUNS) continue;
    LightEntry& entry = lights.emplace_back(light_of_node(imported, node, path));
    any_clamped |= light.type == gltf::LightType::spot && path.widest_cone > scene_limits::CONE_ANGLE + 1e-3;
    if (light.range || entry.sun) continue;
    double range = covering_range(path.bounds, sweep);
    if (imported.version > 1 && light.intensity) {
      const double lit = std::sqrt(path.peak_intensity / lux) * imported.scale();
      range = std::min(range, std::max(lit, least_useful_range(path.bounds, sweep, lit)));
      derived.push_back(range_within_limits(range));
    } else {
      any_covers = true;
    }
    entry.range = range_within_limits(range);
  }
  if (suns > scene_limits::SUNS)
    notes.push_back(
        fmt::format("of its {} directional lights only the first {} are imported", suns, scene_limits::SUNS));
  if (any_covers) notes.emplace_back("lights without a range get one that covers the model");
  if (!derived.empty()) {
    const auto [least, most] = std::ranges::minmax(derived);
    notes.push_back(fmt::format("lights without a range get one from their intensity: {}{:.3g} units",
                                least < most ? fmt::format("{:.3g} to ", least) : "", most));
  }
  if (any_clamped)
    notes.push_back(
        fmt::format("spot cones are clamped to a half-angle of {} degrees", scene_limits::CONE_ANGLE));
  return lights;
}

std::vector<LightEntry> lights_from_bounds(const ModelSweep& sweep) {
  const auto light_at = [&sweep](const char* name, const glm::dvec3& offset, double brightness) {
    const glm::dvec3 position = sweep.centre() + offset * sweep.radius();
    const double distance = glm::distance(position, sweep.centre());
    LightEntry light = filled_in_light(name, position, 2.5 * sweep.radius() + distance, distance, brightness);
    light.direction = glm::normalize(-offset);
    return light;
  };
  LightEntry spot = light_at("spot_0", {-0.7, 1.7, 1}, 0.6);
  spot.kind = LightKind::spot;
  spot.outer_angle = 35;
  return {light_at("point_0", {0.7, 0.7, 0.9}, 0.5), light_at("point_1", {-0.8, 0.45, -0.7}, 0.3), spot};
}

std::vector<LightEntry> lights_among_contents(const ModelSweep& sweep, Viewpoints& viewpoints,
                                              std::vector<std::string>& notes) {
  std::vector<LightEntry> lights;
  std::vector<Viewpoints::Viewpoint> kept;
  for (const LightEntry& light : lights_from_bounds(sweep)) {
    const Viewpoints::Viewpoint viewpoint = viewpoints.from(light.position);
    if (!viewpoints.is_good(viewpoint)) continue;
    kept.push_back(viewpoint);
    lights.push_back(light);
  }
  const std::vector<Viewpoints::Viewpoint> added = viewpoints.add_to(kept);
  if (lights.empty() && added.empty()) lights = lights_from_bounds(sweep);

  std::vector<std::string> places;
  std::vector<std::string> names;
  const auto describe = [&](std::string_view where) {
    if (!names.empty()) places.push_back(fmt::format("{} {}", fmt::join(names, ", "), where));
    names.clear();
  };
  for (const LightEntry& light : lights) names.push_back(light.name);
  describe("about its bounds");
  std::uint32_t number = 0;
  for (const Viewpoints::Viewpoint& viewpoint : added) {
    const auto next_name = [&number] { return fmt::format("point_{}", number); };
    while (std::ranges::count(lights, next_name(), &LightEntry::name) != 0) ++number;
    const double reach = viewpoints.reach(viewpoint);
    lights.push_back(filled_in_light(next_name(), viewpoint.position, reach * RANGE_MARGIN, reach / 4, 0.5));
    names.push_back(next_name());
  }
  describe("among its contents");
  notes.push_back(fmt::format("the model has no point or spot lights to show, so these are placed: {}",
                              fmt::join(places, "; ")));
  return lights;
}

}  // namespace shadowbench
