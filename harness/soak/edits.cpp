#include "soak/edits.hpp"

#include <algorithm>
#include <utility>

namespace shadowbench::soak {
namespace {

using EditKinds = std::vector<EditKind>;
using Edit = std::function<bool(Stage&, Key)>;
/// No value stands for the field's default.
using MaybeValue = std::optional<Value>;
using NewValue = std::function<MaybeValue(Stage&, Key)>;

/// Queues a value for a later step, unless the entry is gone by then.
void set_later(Stage& stage, Key key, const std::string& field, const MaybeValue& value) {
  stage.sequel.emplace_back([&stage, key, field, value] {
    if (stage.scene.find(key) != nullptr) stage.scene.set(key, field, value);
  });
}

void edit_later(Stage& stage, Section section, const Edit& edit) {
  stage.sequel.emplace_back([&stage, section, edit] {
    if (const std::optional<Key> key = stage.choose(section)) edit(stage, *key);
  });
}

Edit set(const std::string& field, const NewValue& value) {
  return [field, value](Stage& stage, Key key) {
    stage.scene.set(key, field, value(stage, key));
    return true;
  };
}

/// The same, and often back again: to a cache that missed the edit, the way back looks right.
Edit set_and_undo(const std::string& field, const NewValue& value) {
  return [field, value](Stage& stage, Key key) {
    if (stage.dice.one_in(2)) set_later(stage, key, field, stage.scene.field(key, field));
    return set(field, value)(stage, key);
  };
}

NewValue flipped(const std::string& field, bool by_default) {
  return [field, by_default](Stage& stage, Key key) { return !stage.scene.field_or(key, field, by_default); };
}

NewValue any_between(double least, double most) {
  return [=](Stage& stage, Key) { return stage.dice.between(least, most); };
}

NewValue any_numbers(std::size_t count, double least, double most) {
  return [=](Stage& stage, Key) { return stage.numbers(count, least, most); };
}

NewValue any_entry_or_none(Section section) {
  return [section](Stage& stage, Key) -> MaybeValue {
    const std::optional<Key> key = stage.choose(section);
    return key && !stage.dice.one_in(5) ? MaybeValue(*key) : std::nullopt;
  };
}

template <class Result>
NewValue drawn_by(Result (Stage::*draw)()) {
  return [draw](Stage& stage, Key) { return (stage.*draw)(); };
}

MaybeValue nudged_position(Stage& stage, Key key) {
  glm::vec3 position = stage.scene.field_or(key, "position", glm::vec3(0));
  const glm::vec3 nudge = stage.nudge();
  if (stage.dice.one_in(2)) return position + nudge;
  const int axis = stage.dice.axis();
  position[axis] += nudge[axis];
  return position;
}

MaybeValue mirrored(Stage& stage, Key key, const std::string& field, glm::vec3 by_default) {
  glm::vec3 vector = stage.scene.field_or(key, field, by_default);
  vector[stage.dice.axis()] *= -1;
  return vector + 0.0F;
}

Edit adding(Section section, std::size_t most) {
  return [section, most](Stage& stage, Key) {
    if (stage.scene.keys(section).size() >= most) return false;
    stage.add(section);
    return true;
  };
}

/// A table that a removal empties gets a new entry, so that the rest of the episode is not idle.
bool remove_entry(Stage& stage, Key key) {
  stage.scene.remove(key);
  if (stage.scene.keys(key.section).empty() || stage.dice.one_in(2)) {
    stage.sequel.emplace_back([&stage, key] { stage.add(key.section); });
  }
  return true;
}

/// The new entry takes the old one's users on the same frame, and often its slot on a later one.
Edit replacing(Section users, const std::string& field) {
  return [users, field](Stage& stage, Key key) {
    const Key heir = stage.add(key.section);
    for (const Key user : stage.scene.keys(users)) {
      const MaybeValue value = stage.scene.field(user, field);
      const Key* named = value ? std::get_if<Key>(&*value) : nullptr;
      if (named != nullptr && *named == key) stage.scene.set(user, field, heir);
    }
    stage.scene.remove(key);
    return true;
  };
}

bool move_object(Stage& stage, Key object) {
  return set("position", nudged_position)(stage, object);
}

bool place_anew(Stage& stage, Key object) {
  const Transform place = stage.placement();
  stage.scene.set(object, "position", place.position);
  stage.scene.set(object, "rotation", place.rotation);
  stage.scene.set(object, "scale", place.scale);
  return true;
}

bool move_crowd(Stage& stage, Key /*top*/) {
  const std::uint32_t odds = stage.dice.pick({1U, 2U, 4U});
  for (const Key object : stage.scene.keys(Section::objects)) {
    if (stage.dice.one_in(odds)) move_object(stage, object);
  }
  return true;
}

bool start_or_stop(Stage& stage, Key key) {
  const bool moving = stage.scene.field(key, "motion").has_value();
  stage.scene.set(key, "motion", moving ? MaybeValue() : stage.motion());
  if (!moving && (key.section == Section::lights || stage.dice.one_in(2)))
    set_later(stage, key, "motion", {});
  return true;
}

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
      {"add-object", 8, Section::top, adding(OBJECT, 320)},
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

MaybeValue moved_instance(Stage& stage, Key block) {
  Placements instances = stage.scene.field_or(block, "instances", Placements());
  if (instances.empty()) return stage.placements(1);
  Transform& instance = instances[stage.dice.below(instances.size())];
  instance.position += stage.nudge();
  return instances;
}

MaybeValue resized_block(Stage& stage, Key block) {
  Placements instances = stage.scene.field_or(block, "instances", Placements());
  const auto place = instances.begin() + stage.dice.below(instances.size() + 1);
  if (place != instances.end() && stage.dice.one_in(2)) {
    instances.erase(place);
  } else {
    instances.insert(place, stage.placement());
  }
  return instances;
}

/// Makes some state unknown, edits under its cover, and ends it.
void edit_under_cover(Stage& stage, Key key, const std::string& field, const Value& value, Section edited,
                      const Edit& edit) {
  stage.scene.set(key, field, value);
  for (std::uint32_t count = stage.dice.from_to(1, 2); count > 0; --count) edit_later(stage, edited, edit);
  set_later(stage, key, field, {});
}

EditKinds block_edits() {
  constexpr Section BLOCK = Section::blocks;
  return {
      {"add-block", 2, Section::top, adding(BLOCK, 4)},
      {"delete-block", 2, BLOCK, remove_entry},
      {"move-instance", 6, BLOCK, set("instances", moved_instance)},
      {"resize-block", 4, BLOCK, set("instances", resized_block)},
      {"block-visible", 2, BLOCK, set_and_undo("visible", flipped("visible", true))},
      {"block-layers", 2, BLOCK, set_and_undo("layers", drawn_by(&Stage::layer_bits))},
      {"block-mesh", 2, BLOCK, set("mesh", drawn_by(&Stage::mesh))},
      {"block-material", 2, BLOCK, set("material", any_entry_or_none(Section::materials))},
      {"anonymous-block", 2, BLOCK,
       [](Stage& stage, Key block) {
         edit_under_cover(stage, block, "anonymous", true, BLOCK, set("instances", moved_instance));
         return true;
       }},
      {"overflow", 1, Section::top,
       [](Stage& stage, Key top) {
         const std::uint32_t limit = stage.dice.below(stage.scene.keys(Section::objects).size() + 3);
         edit_under_cover(stage, top, "max_objects", limit, Section::objects, move_object);
         return true;
       }},
  };
}

EditKinds mesh_edits() {
  constexpr Section MESH = Section::meshes;
  const auto vertices = [](Stage& stage, Key mesh) {
    return stage.scene.field_or(mesh, "positions", Numbers()).size() / 3;
  };
  const auto reordered = [](Stage& stage, Key mesh) {
    // The bounds stay as they are, so only the generation tells.
    Numbers positions = stage.scene.field_or(mesh, "positions", Numbers());
    const std::uint32_t axis = stage.dice.below(3);
    std::swap(positions[axis], positions[positions.size() - 3 + axis]);
    return positions;
  };
  return {
      {"add-mesh", 1, Section::top, adding(MESH, 4)},
      {"replace-mesh", 1, MESH, replacing(Section::objects, "mesh")},
      {"rewrite-vertices", 4, MESH,
       set("positions", [=](Stage& stage, Key mesh) { return stage.positions(vertices(stage, mesh)); })},
      {"rewrite-inside-bounds", 2, MESH, set("positions", reordered)},
      {"rewrite-indices", 2, MESH,
       set("indices", [=](Stage& stage, Key mesh) { return stage.indices(vertices(stage, mesh)); })},
      {"rewrite-uvs", 3, MESH,
       set("uvs", [=](Stage& stage, Key mesh) { return stage.numbers(2 * vertices(stage, mesh), -1, 2); })},
      {"rewrite-alphas", 2, MESH,
       set_and_undo("alphas",
                    [=](Stage& stage, Key mesh) { return stage.numbers(vertices(stage, mesh), 0.3, 1); })},
  };
}

EditKinds material_edits() {
  constexpr Section MATERIAL = Section::materials;
  constexpr Section TEXTURE = Section::textures;
  const auto albedo_part = [](std::size_t part) {
    return [part](Stage& stage, Key material) {
      Numbers albedo = stage.scene.field_or(material, "albedo", Numbers(4, 1));
      albedo[part] = stage.dice.between(0.3, 1);
      return albedo;
    };
  };
  const auto painting = [](bool resized) {
    return [resized](Stage& stage, Key texture) {
      stage.paint(texture, resized);
      return true;
    };
  };
  return {
      {"add-material", 1, Section::top, adding(MATERIAL, 5)},
      {"replace-material", 1, MATERIAL, replacing(Section::objects, "material")},
      {"alpha-mode", 4, MATERIAL,
       set_and_undo("alpha_mode",
                    [](Stage& stage, Key) { return stage.dice.pick({"opaque", "mask", "blend"}); })},
      {"alpha-cutoff", 3, MATERIAL, set("alpha_cutoff", any_between(0, 0.9))},
      {"albedo-alpha", 3, MATERIAL, set_and_undo("albedo", albedo_part(3))},
      {"recolor", 1, MATERIAL, set("albedo", albedo_part(0))},
      {"roughness", 1, MATERIAL, set("roughness", any_between(0, 1))},
      {"features", 3, MATERIAL,
       set_and_undo("features", [](Stage& stage, Key) { return stage.dice.below(4); })},
      {"bind-texture", 3, MATERIAL, set("albedo_tex", any_entry_or_none(TEXTURE))},
      {"scroll-uvs", 3, MATERIAL, set("uv_offset", any_numbers(2, -1, 1))},
      {"scale-uvs", 3, MATERIAL, set("uv_scale", any_numbers(2, -3, 3))},
      {"rotate-uvs", 3, MATERIAL, set("uv_rotation", any_between(-180, 180))},
      {"add-texture", 1, Section::top, adding(TEXTURE, 3)},
      {"replace-texture", 1, TEXTURE, replacing(MATERIAL, "albedo_tex")},
      {"upload-pixels", 4, TEXTURE, painting(false)},
      {"resize-texture", 1, TEXTURE, painting(true)},
      {"wrap-texture", 2, TEXTURE,
       set("wrap", [](Stage& stage, Key) { return stage.dice.pick({"repeat", "clamp", "mirror"}); })},
      {"live-texture", 1, TEXTURE,
       [](Stage& stage, Key texture) {
         edit_under_cover(stage, texture, "live", true, Section::objects, move_object);
         return true;
       }},
  };
}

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
  stage.scene.set(light, "type", stage.is_spot(light) ? "point" : "spot");
  for (const char* field : {"row", "direction", "outer_angle", "inner_angle"})
    stage.scene.set(light, field, std::nullopt);
  return true;
}

bool move_while_dark(Stage& stage, Key light) {
  stage.scene.set(light, "shadows", false);
  if (stage.dice.one_in(2)) {
    set_later(stage, light, "position", nudged_position(stage, light));
  } else {
    edit_later(stage, Section::objects, move_object);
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

bool resize_atlas(Stage& stage, Key atlas) {
  return set_and_undo(stage.dice.pick({"point_size", "spot_size"}), drawn_by(&Stage::face_size))(stage,
                                                                                                 atlas);
}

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
      {"outer-cone", 3, LIGHT, for_spots(set("outer_angle", cone))},
      {"inner-cone", 1, LIGHT, for_spots(set("inner_angle", inner_cone))},
      {"light-color", 1, LIGHT, set("color", any_numbers(3, 0, 1))},
      {"light-intensity", 1, LIGHT, set("intensity", any_between(0, 50))},
      {"caster-mask", 3, LIGHT, set_and_undo("caster_mask", drawn_by(&Stage::layer_bits))},
      {"light-type", 1, LIGHT, change_type},
      {"take-row", 2, LIGHT, take_row},
      {"move-while-dark", 2, LIGHT, move_while_dark},
      {"no-casting-light", 1, Section::top, black_out},
      {"atlas-rows", 1, Section::atlas, change_rows},
      {"resize-atlas", 1, Section::atlas, resize_atlas},
  };
}

}  // namespace

std::span<const EditKind> edit_kinds() {
  static const EditKinds kinds = [] {
    EditKinds all;
    for (const EditKinds& group :
         {object_edits(), block_edits(), mesh_edits(), material_edits(), light_edits()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return kinds;
}

}  // namespace shadowbench::soak
