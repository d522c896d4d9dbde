// Moves of the camera, and edits to the suns, culled lights and levels of detail that follow it.
#include <algorithm>
#include <array>

#include <glm/geometric.hpp>

#include "stir/editor.hpp"

namespace shadowbench::stir {
namespace {

/// Starts a step that stands the camera this far from where the scene has it, looking the same way or back.
void step_camera(Editor& editor, const glm::dvec3& offset, bool facing_away = false) {
  const Camera& camera = editor.scene.state().camera.value();
  const glm::dvec3 position = glm::dvec3(camera.position) + offset;
  glm::dvec3 sight = glm::dvec3(camera.target) - glm::dvec3(camera.position);
  // A short one would round to nothing far from the origin.
  sight *= std::max(1.0, glm::length(offset) / glm::length(sight)) * (facing_away ? -1 : 1);
  editor.step()["camera"] = {
      {"position", numbers(position)}, {"target", numbers(position + sight)}, {"motion", nullptr}};
}

void restore_camera(Editor& editor) {
  step_camera(editor, glm::dvec3(0));
}

/// About the width of the map that shows the caster.
double map_width(const SeenCaster& caster) {
  return 4 * glm::length(caster.ray);
}

/// Steps of a few texels and then of a good part of a map, so that cascades scroll along both axes.
void walk_camera(Editor& editor) {
  const double width = map_width(editor.any());
  glm::dvec3 offset(0);
  for (const double share : {0.03, 0.3})
    step_camera(editor, offset += glm::dvec3(editor.dice.direction()) * width * share);
  restore_camera(editor);
}

/// A wide backdrop settles into a static layer. A prop then goes with the camera, over what scrolls in.
void walk_beside_mover(Editor& editor) {
  constexpr std::size_t SETTLING_FRAMES = 5;
  constexpr int STEPS = 10;
  const SeenCaster* caster = editor.seen_by(LightType::directional);
  if (caster == nullptr) return;
  const std::string backdrop = editor.new_name();
  const std::string mover = editor.new_name();
  const Transform place = editor.place_before(*caster);
  const auto card = [&](const glm::dvec3& offset, float size) {
    Json fields = placement({glm::dvec3(place.position) + offset, place.rotation, place.scale * size});
    fields.update({{"mesh", "quad"}, {"layers", caster->drawable.layers}});
    return fields;
  };
  editor.step()["objects"][backdrop] = card(caster->ray * 0.2, 100);
  editor.wait(SETTLING_FRAMES);
  const glm::dvec3 aside = glm::cross(caster->ray, glm::dvec3(editor.dice.direction()));
  for (int step = 0; step < STEPS; ++step) {
    const glm::dvec3 offset = glm::normalize(aside) * map_width(*caster) * (0.12 * step);
    step_camera(editor, offset);
    editor.same_step()["objects"][mover] = card(offset, 1);
  }
  restore_camera(editor);
  editor.same_step()["objects"] = {{backdrop, nullptr}, {mover, nullptr}};
}

/// A caster moves while the camera is elsewhere, and stays there until it has been seen again.
template <bool TELEPORTS>
void move_unseen(Editor& editor) {
  const SeenCaster* caster = editor.movable();
  const glm::dvec3 jump = glm::dvec3(editor.dice.direction()) * map_width(editor.any()) * 40.0;
  step_camera(editor, TELEPORTS ? jump : glm::dvec3(0), !TELEPORTS);
  if (caster != nullptr) editor.nudge(editor.step(), *caster);
  restore_camera(editor);
  if (caster != nullptr) Editor::unshift(editor.step(), *caster);
}

void zoom_camera(Editor& editor) {
  const float fov = editor.scene.state().camera.value().fov;
  editor.step()["camera"]["fov"] = number(fov > 1 ? fov * 0.8 : fov * 1.25);
  editor.step()["camera"]["fov"] = number(fov);
}

/// The cascades' windows stay where they are, and their depth ranges must follow.
void move_toward_sun(Editor& editor) {
  const SeenCaster* caster = editor.seen_by(LightType::directional);
  if (caster == nullptr) return;
  step_camera(editor, glm::normalize(caster->ray) * map_width(*caster) * -1.5);
  restore_camera(editor);
}

/// A prop casts from far before the near plane.
void cast_from_afar(Editor& editor) {
  const SeenCaster* caster = editor.seen_by(LightType::directional);
  if (caster == nullptr) return;
  const std::string name = editor.new_name();
  Transform place = editor.place_before(*caster);
  place.position -= glm::normalize(caster->ray) * map_width(*caster) * 30.0;
  Json& fields = editor.step()["objects"][name] = placement(place);
  fields.update({{"mesh", "box"}, {"layers", caster->drawable.layers}});
  editor.step()["objects"][name] = nullptr;
}

void edit_each_sun_field(Editor& editor) {
  const SeenCaster* caster = editor.seen_by(LightType::directional);
  if (caster == nullptr) return;
  const LightState& light = editor.scene.light_of(*caster);
  const Sun& sun = light.sun.value();
  editor.step()["lights"][light.name]["distance"] = number(sun.distance * (sun.distance > 1 ? 0.8 : 1.25));
  // One more might not fit a packed atlas.
  if (sun.cascades > 1 || !editor.scene.state().packing)
    editor.step()["lights"][light.name]["cascades"] = sun.cascades > 1 ? sun.cascades - 1 : 2;
  editor.step()["lights"][light.name] = {{"distance", number(sun.distance)}, {"cascades", sun.cascades}};
}

/// Left to lights that are views already, so that a cache which knows only rows keeps its own.
void change_depth_bias(Editor& editor) {
  const SeenCaster* caster = editor.choose([&editor](const SeenCaster& each) {
    return editor.scene.state().rows_need_views || editor.scene.light_of(each).sun;
  });
  if (caster == nullptr) return;
  const LightState& light = editor.scene.light_of(*caster);
  editor.step()["lights"][light.name]["depth_bias"] =
      number(light.depth_bias > 0.01 ? light.depth_bias / 2 : 0.02);
  editor.step()["lights"][light.name]["depth_bias"] = number(light.depth_bias);
}

/// A prop changes its mesh as the camera backs away from it.
void swap_level_of_detail(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const Transform place = editor.place_before(caster);
  const glm::dvec3 away =
      glm::dvec3(editor.scene.state().camera.value().position) - glm::dvec3(place.position);
  const std::string name = editor.new_name();
  restore_camera(editor);
  Json& fields = editor.same_step()["objects"][name] = placement(place);
  const Json level = {{"mesh", "cone"}, {"distance", number(glm::length(away) * 1.01)}};
  fields.update({{"mesh", "box"}, {"layers", caster.drawable.layers}, {"lods", Json::array({level})}});
  step_camera(editor, away * 0.02);
  restore_camera(editor);
  editor.same_step()["objects"][name] = nullptr;
}

}  // namespace

std::span<const Series> camera_series() {
  static constexpr auto ALL = std::to_array<Series>({{walk_camera, true},
                                                     {walk_beside_mover},
                                                     {move_unseen<false>, true},
                                                     {move_unseen<true>},
                                                     {zoom_camera},
                                                     {move_toward_sun},
                                                     {cast_from_afar},
                                                     {edit_each_sun_field},
                                                     {change_depth_bias},
                                                     {swap_level_of_detail}});
  return ALL;
}

}  // namespace shadowbench::stir
