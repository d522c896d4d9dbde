#include "engine/playing/probe.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "scene/load.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view PROBE_SCENE = R"({"atlas": {"point_size": 128},
  "objects": {"box": {"mesh": "box", "position": [-1, 2, 0.6]}},
  "lights": {"lamp": {"type": "point", "position": [0, 4, 0], "range": 14}}})";

/// Receivers on the ground, in a grid that a flipped picture misses. The box is in front of some.
EngineView probe_view() {
  EngineView view{.camera = EngineCamera::framing({0, 0, 0}, 4)};
  for (std::uint32_t y = 0; y < view.camera.height; y += 4) {
    for (std::uint32_t x = 0; x < view.camera.width; x += 4) {
      const double depth = -view.camera.position.y / view.camera.ray(glm::dvec2(x, y) + 0.5).y;
      view.receivers.push_back({x, y, depth, {0, 1, 0}});
    }
  }
  return view;
}

/// How far from the box's centre, along x or z, the ray from the light to the ground passes.
double offset_from_box(const glm::dvec3& ground) {
  return std::max(std::abs(ground.x / 2 + 1), std::abs(ground.z / 2 - 0.6));
}

}  // namespace

Probe::Probe(Adapter& adapter) : adapter_(adapter), view_(probe_view()) {
  const std::shared_ptr<const Scenario> scenario = parse_scenario(PROBE_SCENE, "probe.json");
  const ScenarioNeeds needs = scenario_needs(scenario);
  ScenePlayer player(scenario, needs, adapter.folder());
  scene_ = player.next();
  adapter.set_view(view_, needs);
  plain_ = adapter.draw_anew(EngineStage::plain, player.without_shadows());
  adapter.draw_anew(EngineStage::cached, scene_);
  still_ = adapter.draw(EngineStage::cached);
}

std::string Probe::misplaced_receivers() const {
  constexpr int LEAST_LIGHT = 8;
  const auto unlit = std::ranges::count_if(view_.receivers, [this](const Receiver& receiver) {
    const Rgba& pixel = plain_.image.at(receiver.x, receiver.y);
    return pixel.r < std::max(pixel.g, pixel.b) + LEAST_LIGHT;
  });
  if (unlit == 0) return "";
  return fmt::format(
      "shows {} of {} receivers without the red of the light: the picture may be flipped or in another order "
      "than RGBA, or a caster may cover them",
      unlit, view_.receivers.size());
}

std::string Probe::misplaced_shadow() const {
  std::size_t missing = 0;
  std::size_t stray = 0;
  for (const Receiver& receiver : view_.receivers) {
    const bool dark =
        still_.image.at(receiver.x, receiver.y).r + 4 < plain_.image.at(receiver.x, receiver.y).r;
    const double offset = offset_from_box(view_.position_of(receiver));
    missing += offset < 0.35 && !dark ? 1 : 0;
    stray += offset > 1.3 && dark ? 1 : 0;
  }
  if (missing + stray == 0) return "";
  return fmt::format("leaves {} receivers lit behind a box, and {} in shadow far from it", missing, stray);
}

std::string Probe::unsteady_pictures() {
  const Readings first = read_receivers(view_, still_.image);
  if (read_receivers(view_, adapter_.draw(EngineStage::cached).image) != first)
    return "draws a still stage differently from one time to the next: turn off noise and temporal filters";
  if (read_receivers(view_, adapter_.draw_uncached(EngineStage::twin, scene_).image) != first)
    return "draws two stages with the same scene differently";
  return "";
}

std::string Probe::leaking_stages() {
  const Readings alone =
      read_receivers(view_, adapter_.draw_anew(EngineStage::twin, scene_.lights_alone()).image);
  if (!in_shadow(alone, read_receivers(view_, plain_.image)).empty())
    return "shows a shadow in a stage that was reset and has no caster";
  if (read_receivers(view_, adapter_.draw(EngineStage::cached).image) != read_receivers(view_, still_.image))
    return "changes one stage when another is reset";
  return "";
}

std::string Probe::dead_invalidate() {
  adapter_.invalidate(EngineStage::cached);
  const EnginePicture invalidated = adapter_.draw(EngineStage::cached);
  // An engine that keeps no shadows draws them on a still frame too. One that casts none tests nothing.
  if (!counts_draws() || invalidated.draws > plain_.draws || still_.image == plain_.image) return "";
  return "draws no shadow again after \"invalidate\", so there is nothing to compare its cache with";
}

std::string Probe::needless_setters() {
  adapter_.repeat_entries(EngineStage::cached);
  if (adapter_.draw(EngineStage::cached).draws <= still_.draws) return "";
  return "draws shadows again after an edit that changes no field, which could hide a stale one";
}

}  // namespace shadowbench
