#include "engine/playing/fault_pictures.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "check/pictures.hpp"
#include "image/color_files.hpp"
#include "image/view_pictures.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"

namespace shadowbench {
namespace {

/// The scenario's own, if it has one.
EngineCamera camera_for_people(const WorldState& state, const std::vector<glm::dvec3>& places) {
  glm::dvec3 centre(0);
  for (const glm::dvec3& place : places) centre += place / static_cast<double>(places.size());
  double radius = 1;
  for (const glm::dvec3& place : places) radius = std::max(radius, glm::distance(place, centre));
  EngineCamera camera = EngineCamera::framing(centre, 1.3 * radius);
  camera.far_plane *= 10;
  if (state.camera && state.camera->position != state.camera->target) {
    camera.position = state.camera->position;
    camera.fov = state.camera->fov;
    camera.aim_at(state.camera->target);
    camera.far_plane += glm::distance(camera.position, centre);
  }
  camera.near_plane = camera.far_plane / 1000;
  camera.width = 480;
  camera.height = 320;
  return camera;
}

struct SceneViews {
  ColorImage stale;
  ColorImage correct;
};

/// Only the frames that lead up to the fault are played, as these pictures are slow to draw.
SceneViews draw_for_people(Adapter& adapter, const std::shared_ptr<const Scenario>& scenario,
                           const EngineFault& fault, std::uint32_t frame) {
  const ScenarioNeeds needs = scenario_needs(scenario);
  ScenePlayer player(scenario, needs, adapter.folder(), LightColors::white);
  // An engine may redraw everything on a new scene's first frames, which would repair the fault.
  constexpr std::uint32_t FRAMES_TO_SETTLE = 3;
  const std::uint32_t first = frame - std::min(frame, scenario->budget.max_age + FRAMES_TO_SETTLE);
  SceneViews views;
  for (std::uint32_t played = 0; played <= frame; ++played) {
    if (played < scenario->frames) player.next();
    if (played < first) continue;
    if (played == first)
      adapter.set_view({.camera = camera_for_people(player.state(), fault.places), .show_casters = true},
                       needs);
    adapter.edit(EngineStage::cached, player.scene());
    views.stale = adapter.draw(EngineStage::cached).image;
  }
  if (fault.survives_invalidation) {
    views.correct = adapter.draw_anew(EngineStage::fresh, player.scene()).image;
  } else {
    views.correct = adapter.draw_uncached(EngineStage::cached, player.scene()).image;
  }
  return views;
}

FailureImages write_view_pictures(const ColorImage& expected, const ColorImage& actual, const char* subject,
                                  const std::filesystem::path& start) {
  return write_difference_pictures(
      view_difference_pictures(expected, actual, compare_views_exactly(expected, actual)), subject,
      start.string() + subject);
}

}  // namespace

std::vector<FailureImages> write_fault_pictures(Engine& engine,
                                                const std::shared_ptr<const Scenario>& scenario,
                                                const EngineFault& fault, std::uint32_t frame,
                                                const std::filesystem::path& folder) {
  const std::filesystem::path start = folder / fmt::format("{}-", frame);
  std::vector<FailureImages> images = {write_view_pictures(fault.expected, fault.actual, "receivers", start)};
  try {
    const SceneViews views = draw_for_people(engine.adapter(), scenario, fault, frame);
    if (views.stale == views.correct) return images;
    images.insert(images.begin(), write_view_pictures(views.correct, views.stale, "view", start));
    write_file(start.string() + "stale-beside-correct.png",
               encode_png(stale_beside_correct(views.stale, views.correct)));
  } catch (const PolicyError&) {
    // The scenario has failed already, and the adapter will be started again.
    return images;
  }
  return images;
}

}  // namespace shadowbench
