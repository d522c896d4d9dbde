// Edits to the lights that see something, and to the atlas.
#include <algorithm>
#include <array>

#include "stir/editor.hpp"

namespace shadowbench::stir {
namespace {

std::string type_word(LightType type) {
  return std::string(LIGHT_TYPE_NAMES.at(static_cast<std::size_t>(type)));
}

Json sun_fields(const Sun& sun) {
  return {{"cascades", sun.cascades},
          {"distance", number(sun.distance)},
          {"size", sun.size},
          {"direction_step", number(sun.direction_step)}};
}

/// Near enough to the light to see much the same.
glm::dvec3 beside_light(Editor& editor, const SeenCaster& caster) {
  return caster.sight.eye + glm::dvec3(editor.dice.direction()) * editor.span(caster, caster.ray) * 0.2;
}

void move_light(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const LightState& light = editor.scene.light_of(caster);
  const glm::dvec3 place = beside_light(editor, caster);
  const char* field = light.sun ? "direction" : "position";
  editor.step()["lights"][light.name][field] =
      numbers(light.sun ? glm::normalize(caster.sight.point - place) : place);
  editor.step()["lights"][light.name][field] = numbers(light.sun ? light.direction : light.position);
}

/// One value of the row's key to a step.
template <LightType TYPE>
void edit_each_key_value(Editor& editor) {
  const SeenCaster* caster = editor.seen_by(TYPE);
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
  if (TYPE == LightType::spot) {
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
  lent[borrower] = {{"type", type_word(light.type())},
                    {"position", numbers(beside_light(editor, caster))},
                    {"direction", numbers(glm::normalize(caster.ray))},
                    {"range", number(light.range)}};
  if (light.sun) lent[borrower].update(sun_fields(*light.sun));
  if (editor.scene.state().packing)
    lent[borrower]["size"] = std::min(caster.sight.face_size, 2 * editor.smaller_tile(caster));
  Json& returned = editor.step()["lights"];
  returned[borrower] = nullptr;
  returned[light.name]["shadows"] = true;
}

void change_type(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const LightState& light = editor.scene.light_of(caster);
  const LightType other = light.type() == LightType::spot ? LightType::point : LightType::spot;
  // A row that it asks for could be taken in the other atlas.
  Json changed = {{"type", type_word(other)}, {"row", nullptr}};
  Json own = {{"type", type_word(light.type())}};
  if (light.sun) {
    changed.update({{"position", numbers(caster.sight.eye)}, {"range", number(2 * glm::length(caster.ray))}});
    own.update(sun_fields(*light.sun));
  }
  if (editor.scene.state().packing) {
    changed["size"] = editor.smaller_tile(caster);
    own["size"] = own_size(light);
  }
  editor.step()["lights"][light.name] = changed;
  editor.step()["lights"][light.name] = own;
  // Other series set fields and sizes that suit only its own type, so this one must not be undone late.
  if (light.sun || editor.scene.state().packing) editor.wait(1);
}

void resize_atlas(Editor& editor) {
  const WorldState& state = editor.scene.state();
  if (state.packing) return;
  const LightState& light = editor.scene.light_of(editor.any());
  if (light.sun) {
    const std::uint32_t size = light.sun->size;
    editor.step()["lights"][light.name]["size"] =
        size > scene_limits::LEAST_CASCADE_SIZE ? size / 2 : size * 2;
    editor.step()["lights"][light.name]["size"] = size;
    return;
  }
  const auto atlas = atlas_shape(state.atlas, views_of(state, light).atlas);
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
                                                     {edit_each_key_value<LightType::point>},
                                                     {edit_each_key_value<LightType::spot>},
                                                     {mask_out},
                                                     {move_while_shadows_are_off},
                                                     {lend_row},
                                                     {change_type},
                                                     {resize_atlas},
                                                     {lose_atlas}});
  return ALL;
}

}  // namespace shadowbench::stir
