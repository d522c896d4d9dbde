// Edits to point and spot lights, their rows and the atlas.
#include "soak/edits/edit_tools.hpp"

namespace shadowbench::soak {
namespace {

Edit for_spots(const Edit& edit) {
  return [edit](Stage& stage, Key light) { return stage.is_spot(light) && edit(stage, light); };
}

void forget_asked_rows(Stage& stage) {
  for (const Key light : stage.scene.keys(Section::lights)) stage.scene.set(light, "row", std::nullopt);
}

bool take_row(Stage& stage, Key light) {
  const std::uint32_t rows =
      stage.scene.field_or(ATLAS, stage.is_spot(light) ? "spot_rows" : "point_rows", 3U);
  if (rows == 0) return false;
  forget_asked_rows(stage);
  stage.scene.set(light, "row", stage.dice.below(rows));
  return true;
}

bool change_type(Stage& stage, Key light) {
  if (stage.is_sun(light)) return false;
  stage.scene.set(light, "type", stage.is_spot(light) ? "point" : "spot");
  stage.scene.set(light, "row", std::nullopt);
  return true;
}

/// The light gives up its row to a new one, and gets it back as that goes.
bool lend_row(Stage& stage, Key light) {
  forget_asked_rows(stage);
  const Key guest = stage.add(Section::lights, *stage.scene.find(light));
  stage.scene.set(guest, "position", stage.light_position());
  stage.scene.set(light, "shadows", false);
  follow_with(stage, light, [guest](Stage& later, Key lender) {
    later.scene.remove(guest);
    later.scene.set(lender, "shadows", {});
    return true;
  });
  return true;
}

bool copy_light(Stage& stage, Key light) {
  forget_asked_rows(stage);
  follow_with(stage, stage.add(Section::lights, *stage.scene.find(light)), [](Stage& later, Key copy) {
    later.scene.remove(copy);
    return true;
  });
  return true;
}

/// As when one carries the other.
bool move_with_caster(Stage& stage, Key light) {
  const std::optional<Key> object = stage.choose(Section::objects);
  if (!object) return false;
  const glm::vec3 step = whole_step(stage);
  for (const Key key : {light, *object}) shift(stage, key, step);
  return true;
}

bool lengthen_and_place(Stage& stage, Key light) {
  set_later(stage, light, "range", stage.unit() * 12);
  stage.scene.set(light, "position", stage.light_position());
  stage.scene.set(light, "range", stage.unit());
  edit_later(stage, Section::objects, place_anew);
  return true;
}

bool move_while_dark(Stage& stage, Key light) {
  stage.scene.set(light, "shadows", false);
  if (stage.dice.one_in(3)) {
    set_later(stage, light, "position", nudged_position(stage, light));
  } else {
    edit_later(stage, Section::objects, stage.dice.one_in(3) ? lose_atlas : move_crowd);
  }
  set_later(stage, light, "shadows", {});
  return true;
}

bool black_out(Stage& stage, Key /*top*/) {
  const auto set_shadows = [&stage](bool shadows) {
    for (const Key light : stage.scene.keys(Section::lights)) stage.scene.set(light, "shadows", shadows);
  };
  set_shadows(false);
  edit_later(stage, Section::objects, move_object);
  stage.sequel.emplace_back([set_shadows] { set_shadows(true); });
  return true;
}

bool change_rows(Stage& stage, Key atlas) {
  forget_asked_rows(stage);
  const char* field = stage.dice.pick({"point_rows", "spot_rows"});
  stage.scene.set(atlas, field, stage.dice.pick({0U, 1U, 1U, 2U, 2U, 3U}));
  return true;
}

/// A caster moves on a frame that is redrawn whole for another reason, and moves back.
bool undo_after_redraw(Stage& stage, Key object) {
  const std::optional<Key> light = stage.choose(Section::lights);
  if (!light) return false;
  set_later(stage, object, "position", stage.scene.field(object, "position"));
  shift(stage, object, whole_step(stage));
  return either({lose_atlas, set("position", nudged_position)})(stage, *light);
}

bool resize_atlas(Stage& stage, Key atlas) {
  return set_and_undo(stage.dice.pick({"point_size", "spot_size"}), drawn_by(&Stage::face_size))(stage,
                                                                                                 atlas);
}

}  // namespace

EditKinds light_edits() {
  constexpr Section LIGHT = Section::lights;
  const auto cone = [](Stage& stage, Key light) {
    stage.scene.set(light, "inner_angle", std::nullopt);
    return stage.outer_angle();
  };
  const auto inner_cone = [](Stage& stage, Key light) {
    return stage.scene.field_or(light, "outer_angle", 45.0F) * stage.dice.between(0, 0.9);
  };
  return {
      {"add-light", 2, Section::top, adding(LIGHT, 4)},
      {"delete-light", 1, LIGHT, remove_entry},
      {"move-light", 6, LIGHT, set("position", nudged_position)},
      {"light-motion", 1, LIGHT, start_or_stop},
      {"light-range", 3, LIGHT, set_and_undo("range", drawn_by(&Stage::light_range))},
      {"turn-spot", 2, LIGHT, for_spots(set_and_undo("direction", drawn_by(&Stage::light_direction)))},
      {"mirror-spot", 3, LIGHT,
       for_spots(set_and_undo(
           "direction",
           [](Stage& stage, Key light) { return mirrored(stage, light, "direction", {0, -1, 0}); }))},
      {"aim-from-afar", 36, LIGHT, for_spots([](Stage& stage, Key light) {
         if (stage.scene.field_or(light, "outer_angle", 45.0F) > 0.011F) return false;
         stage.aim_from_afar(light);
         return true;
       })},
      {"outer-cone", 3, LIGHT, for_spots(set("outer_angle", cone))},
      {"inner-cone", 1, LIGHT, for_spots(set("inner_angle", inner_cone))},
      {"light-color", 1, LIGHT, set("color", any_numbers(3, 0, 1))},
      {"light-intensity", 1, LIGHT, set("intensity", any_between(0, 50))},
      {"caster-mask", 3, LIGHT, set_and_undo("caster_mask", drawn_by(&Stage::layer_bits))},
      {"inch-light", 4, LIGHT,
       either({inch("position", glm::vec3(0), 1e-6, 1e-2), inch("range", 1.0F, 1e-5, 1e-2)})},
      {"inch-spot", 4, LIGHT,
       for_spots(either({inch("direction", glm::vec3(0, -1, 0), 1e-6, 1e-2),
                         [](Stage& stage, Key light) {
                           stage.scene.set(light, "inner_angle", std::nullopt);
                           return stage.scene.field_or(light, "outer_angle", 45.0F) > 1 &&
                                  inch("outer_angle", 45.0F, 1e-5, 1e-2)(stage, light);
                         }}))},
      {"rearrange-light", 2, LIGHT,
       either({rearrange("position", glm::vec3(0)), for_spots(rearrange("direction", glm::vec3(0, -1, 0)))})},
      {"move-with-caster", 2, LIGHT, move_with_caster},
      {"lengthen-range", 1, LIGHT, lengthen_and_place},
      {"light-type", 2, LIGHT,
       [](Stage& stage, Key light) {
         if (stage.dice.one_in(2)) {
           edit_later(stage, Section::objects, move_crowd);
           follow_with(stage, light, change_type);
         }
         return change_type(stage, light);
       }},
      {"substitute-light", 1, LIGHT, substituting(set("position", nudged_position))},
      {"copy-light", 1, LIGHT, copy_light},
      {"lend-row", 2, LIGHT, lend_row},
      {"take-row", 2, LIGHT, take_row},
      {"move-while-dark", 2, LIGHT, move_while_dark},
      {"no-casting-light", 1, Section::top, black_out},
      {"atlas-rows", 1, Section::atlas, change_rows},
      {"resize-atlas", 1, Section::atlas, resize_atlas},
      {"lose-atlas", 2, Section::top, lose_atlas},
      {"undo-after-redraw", 2, Section::objects, undo_after_redraw},
  };
}

}  // namespace shadowbench::soak
