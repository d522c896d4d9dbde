#include "scene/importing/model_staging.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/text.hpp"
#include "scene/limits.hpp"

namespace shadowbench {
namespace {

class Stager {
 public:
  Stager(ImportedModel& imported, const std::string& place)
      : imported_(imported), notes_(imported.model.notes), sweep_(sweep_model(imported, place)) {}

  ModelStage stage(bool needs_lights) {
    if (sweep_.all_surfaces.empty()) notes_.emplace_back("the model has no triangles");
    stage_.lights = lights_from_file(imported_, sweep_, notes_);
    choose_camera();
    if (imported_.version == 1) {
      complete_from_bounds(needs_lights);
    } else {
      complete_from_surfaces(needs_lights);
    }
    return std::move(stage_);
  }

 private:
  void complete_from_bounds(bool needs_lights) {
    expose(exposure_from_bounds(stage_.lights, sweep_));
    if (!stage_.lights.empty() || !needs_lights) return;
    stage_.lights = lights_from_bounds(sweep_);
    notes_.emplace_back(
        "the model has no point or spot lights, so point_0, point_1 and spot_0 are placed from its bounds");
  }

  void complete_from_surfaces(bool needs_lights) {
    const PosedSurfaces& surfaces = surfaces_.emplace(imported_, 0);
    bool is_lit = false;
    for (const LightEntry& light : stage_.lights)
      is_lit |= light.shadows && !(light.sun && note_if_blocked(light));
    if (needs_lights && !is_lit) {
      for (LightEntry& light : lights_among_contents(sweep_, viewpoints(), notes_))
        stage_.lights.push_back(std::move(light));
      if (imported_.model.is_from_blender && imported_.model.lights.empty())
        notes_.emplace_back("to measure your own lights, export from Blender with Punctual Lights ticked");
    }
    if (!stage_.camera_node) move_camera_inside(viewpoints());
    fit_suns();

    Camera camera = stage_.camera;
    if (stage_.camera_node) {
      camera.position = surfaces.player().position(*stage_.camera_node);
      camera.target = camera.position +
                      surfaces.player().direction(*stage_.camera_node) * static_cast<float>(sweep_.radius());
    }
    const std::optional<double> exposure = exposure_in_view(stage_.lights, camera, surfaces);
    expose(exposure ? *exposure : exposure_from_bounds(stage_.lights, sweep_));
  }

  Viewpoints& viewpoints() {
    return viewpoints_ ? *viewpoints_ : viewpoints_.emplace(sweep_, *surfaces_, imported_.last_frame);
  }

  /// glTF cannot say that a sky casts no shadow.
  bool note_if_blocked(const LightEntry& sun) {
    const std::optional<std::uint32_t> blocker =
        viewpoints().blocker(surfaces_->player().direction(*sun.direction_node));
    if (!blocker) return false;
    const std::vector<gltf::Node>& nodes = imported_.model.nodes;
    notes_.push_back(fmt::format(
        R"({} keeps the light {} from the model's contents; if it is a sky, patch it with "casts": false)",
        in_quotes(nodes[nodes[*blocker].owner].name), in_quotes(sun.name)));
    return true;
  }

  /// glTF has no shadow distance.
  [[nodiscard]] double sun_distance() const {
    const double usual = Sun{}.distance * imported_.scale();
    if (sweep_.contents.empty()) return usual;
    const gltf::Bounds eye = stage_.camera_node
                                 ? sweep_.paths.at(*stage_.camera_node).bounds
                                 : gltf::Bounds{stage_.camera.position, stage_.camera.position};
    const double everything = farthest_apart(eye, sweep_.all_surfaces);
    // A camera that looks on from afar, or a model in centimetres, needs more than the usual.
    const double needed =
        std::max(4 * distance_to(sweep_.contents, eye.centre()), sweep_.contents.diagonal() / 10);
    return std::min(everything, std::max(usual, needed));
  }

  void fit_suns() {
    if (std::ranges::none_of(stage_.lights,
                             [](const LightEntry& light) { return light.sun && light.shadows; }))
      return;
    const auto distance = static_cast<float>(
        std::clamp(sun_distance(), scene_limits::LEAST_SUN_DISTANCE, scene_limits::SUN_DISTANCE));
    for (LightEntry& light : stage_.lights) {
      if (light.sun) light.sun->distance = distance;
    }
    const std::vector<gltf::Node>& nodes = imported_.model.nodes;
    const auto cameras =
        std::ranges::count_if(nodes, [](const gltf::Node& node) { return node.camera.has_value(); });
    const std::string camera =
        cameras == 0 ? "a still camera that is filled in"
                     : fmt::format("{} {}", cameras == 1 ? "the camera" : "the first of its cameras,",
                                   in_quotes(nodes[*stage_.camera_node].name));
    notes_.push_back(fmt::format("directional lights get {} cascades that reach {:.3g} units from {}",
                                 Sun{}.cascades, distance, camera));
  }

  void choose_camera() {
    const std::vector<gltf::Node>& nodes = imported_.model.nodes;
    Camera& view = stage_.camera;
    view.fov = 40;
    view.ambient = 0.08F;
    view.target = sweep_.centre();
    view.position = sweep_.centre() + glm::dvec3(1.2, 1.1, 2.4) * sweep_.radius();
    const auto node =
        std::ranges::find_if(nodes, [](const gltf::Node& each) { return each.camera.has_value(); });
    if (node == nodes.end()) return;
    stage_.camera_node = static_cast<std::uint32_t>(node - nodes.begin());
    view.fov = static_cast<float>(std::clamp(node->camera->fov, 0.01, 179.0));
    if (node->camera->aspect)
      view.width =
          static_cast<std::uint32_t>(std::lround(view.height * std::clamp(*node->camera->aspect, 0.1, 10.0)));
  }

  /// Unless the contents can be seen from outside.
  void move_camera_inside(Viewpoints& viewpoints) {
    if (viewpoints.is_good(viewpoints.from(stage_.camera.position))) return;
    std::vector<glm::dvec3> lamps;
    for (const LightEntry& light : stage_.lights) {
      if (!light.sun) lamps.emplace_back(light.position);
    }
    const std::optional<Viewpoints::Viewpoint> best = viewpoints.best_camera(lamps);
    if (!best || glm::vec3(best->position) == glm::vec3(viewpoints.focus(*best))) return;
    stage_.camera.position = best->position;
    stage_.camera.target = viewpoints.focus(*best);
    stage_.camera.fov = 60;
  }

  void expose(double exposure) {
    if (exposure == 1) return;
    imported_.exposure = exposure;
    for (LightEntry& light : stage_.lights)
      light.intensity = static_cast<float>(std::min(light.intensity / exposure, scene_limits::MAGNITUDE));
    const auto is_from_file = [](const LightEntry& light) { return light.position_node.has_value(); };
    if (std::ranges::none_of(stage_.lights, is_from_file)) return;
    notes_.push_back(
        fmt::format("light intensities are {} by {:.3g} to suit the view; shadows are unaffected",
                    exposure > 1 ? "divided" : "multiplied", std::max(exposure, 1 / exposure)));
  }

  ImportedModel& imported_;
  std::vector<std::string>& notes_;
  ModelSweep sweep_;
  std::optional<PosedSurfaces> surfaces_;
  /// Made when first needed.
  std::optional<Viewpoints> viewpoints_;
  ModelStage stage_;
};

}  // namespace

ModelStage stage_model(ImportedModel& imported, bool needs_lights, const std::string& place) {
  return Stager(imported, place).stage(needs_lights);
}

}  // namespace shadowbench
