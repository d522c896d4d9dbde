#include "stir/stirrer.hpp"

#include <algorithm>
#include <utility>

#include "scene/frame_views.hpp"
#include "stir/editor.hpp"

namespace shadowbench {
namespace {

std::vector<stir::Series> undoable_series(const SeenScene& seen) {
  std::vector<stir::Series> all;
  for (const auto group : {stir::caster_series(), stir::prop_series(), stir::light_series()})
    all.insert(all.end(), group.begin(), group.end());
  if (seen.follows_camera())
    all.insert(all.end(), stir::camera_series().begin(), stir::camera_series().end());
  if (seen.state().packing) all.insert(all.end(), stir::tile_series().begin(), stir::tile_series().end());
  return all;
}

std::vector<stir::Json> steps_of(const stir::Series& series, stir::Editor& editor) {
  series.make(editor);
  return std::exchange(editor.steps, {});
}

void add_step(StirredScene& scene, const stir::Json& step, std::uint32_t still_frames_before) {
  if (step.is_null()) {
    ++scene.frames;
    return;
  }
  const std::string text = step.dump(-1, ' ', false, stir::Json::error_handler_t::replace);
  scene.frames += still_frames_before;
  scene.steps.push_back({scene.frames++, text.substr(1, text.size() - 2)});
}

}  // namespace

bool needs_stirring(const Scenario& scenario) {
  const auto moves = [](const auto& entry) { return entry.motion != nullptr; };
  if (scenario.generated && (scenario.generated->churn > 0 || scenario.generated->deforming > 0))
    return false;
  const auto walks = [](const auto& settings) { return settings.value.camera_motion != nullptr; };
  if (scenario.script->sun_atlas.rows > 0 && std::ranges::any_of(scenario.script->settings, walks))
    return false;
  return scenario.steps.empty() && scenario.golden_frames.empty() && scenario.cut_golden_frames.empty() &&
         std::ranges::none_of(scenario.script->objects.versions, moves) &&
         std::ranges::none_of(scenario.script->lights.versions, moves);
}

Stirrer::Stirrer(const std::shared_ptr<const Scenario>& scenario, bool allow_outside_files)
    : own_frames_(scenario->frames),
      seen_(scenario),
      source_(std::make_shared<const SceneSource>(*scenario, allow_outside_files)) {}

bool Stirrer::is_large() const {
  // Either takes a software driver about half a second.
  constexpr std::uint64_t MOST_DRAWS = 20'000;
  constexpr std::uint64_t MOST_TRIANGLES = 4'000'000;
  const WorldState& state = seen_.state();
  std::uint64_t faces = 0;
  for (const LightState& light : state.lights) faces += light.has_map() ? face_count(light) : 0;
  return faces * state.casters.models.size() > MOST_DRAWS || faces * triangle_count(state) > MOST_TRIANGLES;
}

StirredScene Stirrer::full_round() const {
  return round(false);
}

StirredScene Stirrer::short_round() const {
  return round(true);
}

StirredScene Stirrer::round(bool is_short) const {
  stir::Editor editor(seen_, Dice(1));
  StirredScene scene{.source = source_, .own_frames = own_frames_, .frames = own_frames_};
  const auto play = [&](std::span<const stir::Series> group) {
    for (const stir::Series& series : group) {
      if (is_short && !series.essential) continue;
      for (const stir::Json& step : steps_of(series, editor))
        add_step(scene, step, !is_short && editor.dice.one_in(8) ? 1 : 0);
    }
  };
  play(undoable_series(seen_));
  play(stir::final_series());
  ++scene.frames;
  return scene;
}

StirredScene Stirrer::episode(std::uint32_t seed, std::uint32_t number,
                              std::optional<std::uint32_t> frames) const {
  stir::Editor editor(seen_, Dice(seed, number));
  Dice& dice = editor.dice;
  StirredScene scene{.source = source_, .own_frames = own_frames_, .frames = own_frames_};
  const std::uint32_t end = own_frames_ + frames.value_or(dice.from_to(100, 400));
  const auto play = [&](const std::vector<stir::Json>& steps) {
    for (const stir::Json& step : steps) add_step(scene, step, dice.one_in(12) ? dice.from_to(1, 9) : 0);
  };
  const std::vector<stir::Series> all = undoable_series(seen_);
  std::vector<stir::Json> undone_late;
  while (scene.frames < end) {
    std::vector<stir::Json> steps = steps_of(dice.pick(all), editor);
    if (!steps.empty() && dice.one_in(3)) {
      undone_late.push_back(std::move(steps.back()));
      steps.pop_back();
    }
    play(steps);
    if (dice.one_in(3)) play(std::exchange(undone_late, {}));
  }
  play(undone_late);
  for (const stir::Series& series : stir::final_series()) play(steps_of(series, editor));
  ++scene.frames;
  return scene;
}

}  // namespace shadowbench
