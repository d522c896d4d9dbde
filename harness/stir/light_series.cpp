// Edits to the lights that see something, and to the atlas.
#include <array>

#include "stir/editor.hpp"

namespace shadowbench::stir {
namespace {

const char* type_word(LightKind kind) {
  return kind == LightKind::point ? "point" : "spot";
}

/// Near enough to the light to see much the same.
glm::dvec3 beside_light(Editor& editor, const SeenCaster& caster) {
  return glm::dvec3(editor.scene.light_of(caster).position) +
         glm::dvec3(editor.dice.direction()) * editor.span(caster, caster.ray) * 0.2;
}

void move_light(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const LightState& light = editor.scene.light_of(caster);
  editor.step()["lights"][light.name]["position"] = numbers(beside_light(editor, caster));
  editor.step()["lights"][light.name]["position"] = numbers(light.position);
}

/// One value of the row's key to a step.
template <LightKind KIND>
void edit_each_key_value(Editor& editor) {
  const SeenCaster* caster =
      editor.choose([&editor](const SeenCaster& each) { return editor.scene.light_of(each).kind == KIND; });
  if (caster == nullptr) return;
  const LightState& light = editor.scene.light_of(*caster);
  const auto set = [&](const char* field, Json value) {
    editor.step()["lights"][light.name][field] = std::move(value);
  };
  glm::dvec3 position = light.position;
  for (int axis = 0; axis < 3; ++axis) {
    position[axis] += editor.span(*caster, caster->ray) * 0.1 * editor.dice.sign();
    set("position", numbers(position));
  }
  set("range", number(light.range * editor.dice.between(1.1, 1.5)));
  Json own = {{"position", numbers(light.position)}, {"range", number(light.range)}};
  if (KIND == LightKind::spot) {
    set("direction", numbers(glm::normalize(caster->sight.point - beside_light(editor, *caster))));
    set("outer_angle", number(light.outer_angle * (light.outer_angle > 1 ? 0.8 : 1.25)));
    own["direction"] = numbers(light.direction);
    own["outer_angle"] = number(light.outer_angle);
  }
  editor.step()["lights"][light.name] = own;
}

void mask_out(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const LightState& light = editor.scene.light_of(caster);
  editor.step()["lights"][light.name]["caster_mask"] = light.caster_mask & ~caster.drawable.layers;
  editor.step()["lights"][light.name]["caster_mask"] = light.caster_mask;
}

void move_while_shadows_are_off(Editor& editor) {
  const SeenCaster* caster = editor.movable();
  if (caster == nullptr) return;
  const std::string& light = editor.scene.light_of(*caster).name;
  editor.step()["lights"][light]["shadows"] = false;
  editor.nudge(editor.step(), *caster);
  editor.step()["lights"][light]["shadows"] = true;
  Editor::unshift(editor.step(), *caster);
}

/// Another light draws into the row, and then the first has it back, unchanged.
void lend_row(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const LightState& light = editor.scene.light_of(caster);
  const std::string borrower = editor.new_name();
  Json& lent = editor.step()["lights"];
  lent[light.name]["shadows"] = false;
  lent[borrower] = {{"type", type_word(light.kind)},
                    {"position", numbers(beside_light(editor, caster))},
                    {"direction", numbers(glm::normalize(caster.ray))},
                    {"range", number(light.range)}};
  Json& returned = editor.step()["lights"];
  returned[borrower] = nullptr;
  returned[light.name]["shadows"] = true;
}

void change_type(Editor& editor) {
  const LightState& light = editor.scene.light_of(editor.any());
  const LightKind other = light.kind == LightKind::point ? LightKind::spot : LightKind::point;
  // A row that it asks for could be taken in the other atlas.
  editor.step()["lights"][light.name] = {{"type", type_word(other)}, {"row", nullptr}};
  editor.step()["lights"][light.name]["type"] = type_word(light.kind);
}

void resize_atlas(Editor& editor) {
  const WorldState& state = editor.scene.state();
  const auto atlas = atlas_shape(state.atlas, views_of(state, editor.scene.light_of(editor.any())).atlas);
  const std::string field = std::string(atlas.name) + "_size";
  editor.step()["atlas"][field] = atlas.size > 1 ? atlas.size * 3 / 4 : 2;
  editor.step()["atlas"][field] = atlas.size;
}

void lose_atlas(Editor& editor) {
  editor.steps.push_back({{"lose_atlas", true}});
}

}  // namespace

std::span<const Series> light_series() {
  static constexpr auto ALL = std::to_array<Series>({{move_light, true},
                                                     {edit_each_key_value<LightKind::point>},
                                                     {edit_each_key_value<LightKind::spot>},
                                                     {mask_out},
                                                     {move_while_shadows_are_off},
                                                     {lend_row},
                                                     {change_type},
                                                     {resize_atlas},
                                                     {lose_atlas}});
  return ALL;
}

}  // namespace shadowbench::stir
