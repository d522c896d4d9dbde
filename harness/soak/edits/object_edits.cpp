// Edits to objects.
#include "soak/edits/edit_tools.hpp"

namespace shadowbench::soak {
namespace {

bool move_oppositely(Stage& stage, Key object) {
  const glm::vec3 step = whole_step(stage);
  const Key other = stage.dice.pick(stage.scene.keys(Section::objects));
  shift(stage, object, step);
  shift(stage, other, -step);
  return other != object;
}

MaybeValue turned_about_one_axis(Stage& stage, Key object) {
  glm::vec3 rotation = stage.scene.field_or(object, "rotation", glm::vec3(0));
  const float angle = stage.dice.pick({20.0F, 90.0F, 180.0F});
  rotation[stage.dice.axis()] += angle;
  return rotation;
}

bool add_equal_pair(Stage& stage, Key /*top*/) {
  stage.add(Section::objects, *stage.scene.find(stage.add(Section::objects)));
  return true;
}

bool add_and_move(Stage& stage, Key /*top*/) {
  const Key object = stage.add(Section::objects);
  follow_with(stage, object, place_anew);
  if (stage.dice.one_in(2)) follow_with(stage, object, remove_entry);
  return true;
}

bool edit_while_hidden(Stage& stage, Key object) {
  stage.scene.set(object, "visible", false);
  follow_with(stage, object, either({place_anew, set("mesh", drawn_by(&Stage::mesh))}));
  set_later(stage, object, "visible", {});
  return true;
}

bool hide_everything(Stage& stage, Key /*top*/) {
  const auto show = [&stage](bool visible) {
    for (const Section section : {Section::objects, Section::blocks}) {
      for (const Key key : stage.scene.keys(section))
        stage.scene.set(key, "visible", visible ? MaybeValue() : Value(false));
    }
  };
  show(false);
  stage.sequel.emplace_back([show] { show(true); });
  return true;
}

/// A caster out of every light's reach comes into view by a change of its mesh alone, moves, and goes back.
bool reach_into_view(Stage& stage, Key /*top*/) {
  const glm::vec3 anchor = stage.far_away();
  const glm::vec3 offset = (stage.placement().position - anchor) / stage.unit();
  const Numbers near = stage.numbers(9, -1.5, 1.5);
  Numbers far = near;
  for (std::size_t index = 0; index < far.size(); ++index) far[index] += offset[static_cast<int>(index % 3)];
  const bool swapped = stage.dice.one_in(2);
  const Key mesh = stage.add(Section::meshes, {{"positions", near}});
  const Key object =
      stage.add(Section::objects, {{"mesh", mesh}, {"position", anchor}, {"scale", glm::vec3(stage.unit())}});
  follow_with(stage, object, [=](Stage& later, Key) {
    if (swapped) {
      later.scene.set(object, "mesh", later.add(Section::meshes, {{"positions", far}}));
    } else if (later.scene.find(mesh) != nullptr) {
      later.scene.set(mesh, "positions", far);
    }
    return true;
  });
  follow_with(stage, object, move_object);
  if (!swapped) set_later(stage, mesh, "positions", near);
  return true;
}

}  // namespace

EditKinds object_edits() {
  constexpr Section OBJECT = Section::objects;
  const auto far_away = [](Stage& stage, Key) { return stage.dice.direction() * (stage.unit() * 1e7F); };
  return {
      {"move-camera", 1, Section::camera,
       [](Stage& stage, Key camera) {
         stage.scene.put(camera, {{"position", stage.dice.direction() * 9.0F},
                                  {"target", glm::vec3(0)},
                                  {"size", Numbers{16, 16}}});
         return true;
       }},
      {"add-object", 8, Section::top, adding(OBJECT, 5000)},
      {"delete-object", 8, OBJECT, remove_entry},
      {"move-object", 24, OBJECT, move_object},
      {"place-object", 12, OBJECT, place_anew},
      {"rotate-object", 6, OBJECT,
       set("rotation", [](Stage& stage, Key) { return stage.placement().rotation; })},
      {"scale-object", 6, OBJECT, set("scale", [](Stage& stage, Key) { return stage.placement().scale; })},
      {"mirror-object", 3, OBJECT,
       set("scale", [](Stage& stage, Key key) { return mirrored(stage, key, "scale", glm::vec3(1)); })},
      {"move-out-of-range", 2, OBJECT,
       [=](Stage& stage, Key key) {
         set_later(stage, key, "position", stage.scene.field(key, "position"));
         return set("position", far_away)(stage, key);
       }},
      {"move-crowd", 4, Section::top, move_crowd},
      {"object-motion", 3, OBJECT, start_or_stop},
      {"object-visible", 4, OBJECT, set_and_undo("visible", flipped("visible", true))},
      {"object-casts", 3, OBJECT, set_and_undo("casts", flipped("casts", true))},
      {"object-layers", 5, OBJECT, set_and_undo("layers", drawn_by(&Stage::layer_bits))},
      {"swap-mesh", 5, OBJECT, set("mesh", drawn_by(&Stage::mesh))},
      {"swap-material", 5, OBJECT, set("material", any_entry_or_none(Section::materials))},
  };
}

EditKinds subtle_object_edits() {
  constexpr Section OBJECT = Section::objects;
  return {
      {"substitute-object", 4, OBJECT, substituting(set("mesh", drawn_by(&Stage::mesh)))},
      {"trade-places", 3, OBJECT, trading({"position", "rotation", "scale"})},
      {"trade-looks", 2, OBJECT, either({trading({"mesh"}), trading({"material"}), trading({"layers"})})},
      {"step-object", 3, OBJECT,
       [](Stage& stage, Key object) {
         if (stage.dice.one_in(2))
           set_later(stage, object, "position", stage.scene.field(object, "position"));
         shift(stage, object, whole_step(stage));
         return true;
       }},
      {"opposite-moves", 3, OBJECT, move_oppositely},
      {"turn-about-axis", 3, OBJECT, set_and_undo("rotation", turned_about_one_axis)},
      {"inch-object", 5, OBJECT,
       either({inch("position", glm::vec3(0), 1e-6, 1e-2), inch("rotation", glm::vec3(0), 1e-4, 0.1),
               inch("scale", glm::vec3(1), 1e-6, 1e-2)})},
      {"add-equal-pair", 1, Section::top, add_equal_pair},
      {"add-and-move", 2, Section::top, add_and_move},
      {"edit-while-hidden", 2, OBJECT, edit_while_hidden},
      {"hide-everything", 1, Section::top, hide_everything},
      {"reach-into-view", 2, Section::top, reach_into_view},
      {"place-and-swap", 3, OBJECT,
       [](Stage& stage, Key object) {
         return place_anew(stage, object) &&
                either({set("mesh", drawn_by(&Stage::mesh)),
                        set("material", any_entry_or_none(Section::materials)),
                        set("layers", drawn_by(&Stage::layer_bits))})(stage, object);
       }},
  };
}

}  // namespace shadowbench::soak
