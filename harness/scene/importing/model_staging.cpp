// The lights and the view of an imported model.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "scene/generating/shapes.hpp"
#include "scene/importing/import.hpp"
#include "scene/limits.hpp"
#include "scene/playing/model_player.hpp"

namespace shadowbench {
namespace {

/// A box that grows. It starts empty.
struct Extent {
  glm::dvec3 low{scene_limits::MAGNITUDE};
  glm::dvec3 high{-scene_limits::MAGNITUDE};
  bool overflowed = false;

  void add(const glm::dvec3& point) {
    overflowed |= !glm::all(glm::lessThanEqual(glm::abs(point), glm::dvec3(scene_limits::MAGNITUDE)));
    low = glm::min(low, point);
    high = glm::max(high, point);
  }

  void add(const shadow_cache::Box& box, const glm::dmat4& model) {
    for (unsigned corner = 0; corner < 8; ++corner) {
      const auto side = [&](unsigned axis) { return ((corner >> axis & 1U) != 0 ? box.max : box.min)[axis]; };
      add(model * glm::dvec4(side(0), side(1), side(2), 1));
    }
  }

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
  /// At least enough to keep a light that stands a radius away clear of its near plane.
  [[nodiscard]] double radius() const { return empty() ? 1 : std::max(glm::distance(low, high) / 2, 0.1); }
};

/// Where the model's surfaces and each of its lights are, over frames spread through its animation.
struct Sweep {
  Extent surfaces;
  std::map<std::uint32_t, Extent> lights;
};

Sweep sweep_model(const ImportedModel& imported) {
  constexpr std::uint32_t MAX_INTERVALS = 16;
  const gltf::Model& model = imported.model;
  std::vector<shadow_cache::Box> rest_bounds;
  rest_bounds.reserve(model.primitives.size());
  for (const gltf::Primitive& primitive : model.primitives)
    rest_bounds.push_back(bounds_of(primitive.positions));

  Sweep sweep;
  ModelPlayer player(imported);
  const std::uint32_t intervals = std::min(imported.last_frame, MAX_INTERVALS);
  for (std::uint32_t sample = 0; sample <= intervals; ++sample) {
    player.play(sample * imported.last_frame / std::max(intervals, 1U));
    for (std::uint32_t index = 0; index < model.nodes.size(); ++index) {
      const gltf::Node& node = model.nodes[index];
      if (node.light || node.camera) sweep.lights[index].add(player.position(index));
      if (!node.primitive) continue;
      const shadow_cache::Box& box =
          is_deformed(model, node) ? player.shape(index).bounds : rest_bounds[*node.primitive];
      if (!node.instances) {
        sweep.surfaces.add(box, player.model(index));
        continue;
      }
      for (const glm::mat4& instance : *node.instances)
        sweep.surfaces.add(box, player.model(index) * instance);
    }
  }
  return sweep;
}

/// From anywhere in `light`, it reaches all of the model.
float covering_range(const Extent& light, const Extent& surfaces) {
  constexpr double MARGIN = 1.25;
  constexpr double EMPTY_MODEL_RANGE = 10;
  if (surfaces.empty()) return EMPTY_MODEL_RANGE;
  const double farthest = glm::length(glm::max(surfaces.high - light.low, light.high - surfaces.low));
  return static_cast<float>(std::max(farthest, surfaces.radius()) * MARGIN);
}

std::vector<LightEntry> lights_from_bounds(const Extent& surfaces) {
  const auto light_at = [&surfaces](const char* name, const glm::dvec3& offset, double brightness) {
    const glm::dvec3 position = surfaces.centre() + offset * surfaces.radius();
    const double distance = glm::distance(position, surfaces.centre());
    return LightEntry{{.name = name,
                       .position = position,
                       .range = static_cast<float>(2.5 * surfaces.radius() + distance),
                       .direction = glm::normalize(-offset),
                       .intensity = static_cast<float>(
                           std::min(brightness * distance * distance, scene_limits::MAGNITUDE))}};
  };
  LightEntry spot = light_at("spot_0", {-0.7, 1.7, 1}, 0.6);
  spot.kind = LightKind::spot;
  spot.outer_angle = 35;
  return {light_at("point_0", {0.7, 0.7, 0.9}, 0.5), light_at("point_1", {-0.8, 0.45, -0.7}, 0.3), spot};
}

std::vector<LightEntry> lights_from_file(const ImportedModel& imported, const Sweep& sweep,
                                         std::vector<std::string>& notes) {
  const glm::dmat3 linear(imported.placement);
  const double scale = std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
  std::vector<LightEntry> lights;
  bool guessed_range = false;
  bool clamped_cone = false;
  for (const auto& [node, path] : sweep.lights) {
    const std::optional<gltf::Light>& light = imported.model.nodes[node].light;
    if (!light) continue;
    const double range = light->range ? *light->range * scale : covering_range(path, sweep.surfaces);
    LightEntry entry{
        {.name = light->name,
         .kind = light->is_spot ? LightKind::spot : LightKind::point,
         .position = path.centre(),
         .range = static_cast<float>(std::clamp(range, scene_limits::LEAST_RANGE, scene_limits::MAGNITUDE)),
         .color = light->color,
         .intensity =
             static_cast<float>(std::min(light->intensity * scale * scale, scene_limits::MAGNITUDE))}};
    entry.position_node = node;
    entry.direction_node = node;
    if (light->is_spot) {
      entry.outer_angle = static_cast<float>(
          std::clamp<double>(light->outer_angle, scene_limits::LEAST_CONE_ANGLE, scene_limits::CONE_ANGLE));
      entry.asked_inner_angle = light->inner_angle;
      clamped_cone |= light->outer_angle > scene_limits::CONE_ANGLE + 1e-3;
    }
    guessed_range |= !light->range;
    lights.push_back(std::move(entry));
  }
  if (guessed_range) notes.emplace_back("lights without a range get one that covers the model");
  if (clamped_cone)
    notes.push_back(
        fmt::format("spot cones are clamped to a half-angle of {} degrees", scene_limits::CONE_ANGLE));
  return lights;
}

/// The view has no exposure, and exporters write candelas by the thousand: Blender's default lamp is 54,000.
void expose_lights(std::vector<LightEntry>& lights, const Extent& surfaces, std::vector<std::string>& notes) {
  constexpr double TOO_BRIGHT = 4;
  double brightest = 0;
  for (const LightEntry& light : lights) {
    const double distance = std::min<double>(
        std::max(glm::distance(glm::dvec3(light.position), surfaces.centre()), surfaces.radius() / 3),
        light.range / 2);
    brightest = std::max(brightest, light.intensity / (distance * distance));
  }
  if (brightest <= TOO_BRIGHT) return;
  for (LightEntry& light : lights) light.intensity = static_cast<float>(light.intensity / brightest);
  notes.push_back(fmt::format(
      "light intensities are divided by {:.3g} to suit the view; shadows are unaffected", brightest));
}

void choose_view(const gltf::Model& model, const Extent& surfaces, ModelStage& stage) {
  Camera& view = stage.camera;
  view.fov = 40;
  view.ambient = 0.08F;
  view.target = surfaces.centre();
  view.position = surfaces.centre() + glm::dvec3(1.2, 1.1, 2.4) * surfaces.radius();
  const auto node =
      std::ranges::find_if(model.nodes, [](const gltf::Node& each) { return each.camera.has_value(); });
  if (node == model.nodes.end()) return;
  stage.camera_node = static_cast<std::uint32_t>(node - model.nodes.begin());
  view.fov = static_cast<float>(std::clamp(node->camera->fov, 0.01, 179.0));
  if (node->camera->aspect)
    view.width =
        static_cast<std::uint32_t>(std::lround(view.height * std::clamp(*node->camera->aspect, 0.1, 10.0)));
}

}  // namespace

ModelStage stage_model(const ImportedModel& imported, bool needs_lights, const std::string& place,
                       std::vector<std::string>& notes) {
  const Sweep sweep = sweep_model(imported);
  if (sweep.surfaces.overflowed ||
      std::ranges::any_of(sweep.lights, [](const auto& light) { return light.second.overflowed; })) {
    throw InputError(fmt::format("{}: the model's transforms carry it past the limit of {:g} from the origin",
                                 place, scene_limits::MAGNITUDE));
  }
  if (sweep.surfaces.empty()) notes.emplace_back("the model has no triangles");
  ModelStage stage{.lights = lights_from_file(imported, sweep, notes)};
  expose_lights(stage.lights, sweep.surfaces, notes);
  if (stage.lights.empty() && needs_lights) {
    stage.lights = lights_from_bounds(sweep.surfaces);
    notes.emplace_back(
        "the model has no point or spot lights, so point_0, point_1 and spot_0 are placed from its bounds");
  }
  choose_view(imported.model, sweep.surfaces, stage);
  return stage;
}

}  // namespace shadowbench
