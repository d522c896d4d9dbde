#include "soak/edits.hpp"

#include <algorithm>
#include <utility>

#include "soak/crowds.hpp"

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

/// Changes one number of a field, by as little as can still show.
NewValue inched(const std::string& field, const Value& by_default, double least, double most) {
  return [=](Stage& stage, Key key) -> MaybeValue {
    const float size = stage.dice.magnitude(least, most);
    const float step = size * stage.dice.sign();
    Value value = stage.scene.field(key, field).value_or(by_default);
    if (auto* number = std::get_if<float>(&value)) *number -= size * std::min(*number, 1.0F);
    if (auto* vector = std::get_if<glm::vec3>(&value)) (*vector)[stage.dice.axis()] += step;
    if (auto* numbers = std::get_if<Numbers>(&value)) (*numbers)[stage.dice.below(numbers->size())] += step;
    return value;
  };
}

Edit inch(const std::string& field, const Value& by_default, double least, double most) {
  return set(field, inched(field, by_default, least, most));
}

/// Changes the sign of a field's numbers, or their order, which leaves many sums and hashes as they were.
Edit rearrange(const std::string& field, const Value& by_default) {
  return set(field, [=](Stage& stage, Key key) -> MaybeValue {
    Value value = stage.scene.field(key, field).value_or(by_default);
    const bool negated = stage.dice.one_in(2);
    if (auto* number = std::get_if<float>(&value)) *number = 0 - *number;
    if (auto* vector = std::get_if<glm::vec3>(&value))
      *vector = negated ? 0.0F - *vector : glm::vec3(vector->y, vector->z, vector->x);
    if (auto* numbers = std::get_if<Numbers>(&value))
      *numbers =
          negated ? Numbers{0 - numbers->at(0), numbers->at(1)} : Numbers{numbers->at(1), numbers->at(0)};
    return value;
  });
}

/// One of the edits, at random.
Edit either(const std::vector<Edit>& edits) {
  return [edits](Stage& stage, Key key) { return stage.dice.pick(edits)(stage, key); };
}

/// Queues an edit of the same entry, unless that is gone by then.
void follow_with(Stage& stage, Key key, const Edit& edit) {
  stage.sequel.emplace_back([&stage, key, edit] {
    if (stage.scene.find(key) != nullptr) edit(stage, key);
  });
}

/// Two entries of a table exchange their values of some fields.
Edit trading(const std::vector<std::string>& fields) {
  return [fields](Stage& stage, Key key) {
    const Key other = stage.dice.pick(stage.scene.keys(key.section));
    for (const std::string& field : fields) {
      const MaybeValue mine = stage.scene.field(key, field);
      stage.scene.set(key, field, stage.scene.field(other, field));
      stage.scene.set(other, field, mine);
    }
    return other != key;
  };
}

/// An entry goes and another comes on the same frame, either a new one or one that differs in `edit` alone.
Edit substituting(const Edit& edit) {
  return [edit](Stage& stage, Key key) {
    const Key heir =
        stage.dice.one_in(2) ? stage.add(key.section) : stage.add(key.section, *stage.scene.find(key));
    stage.scene.remove(key);
    edit(stage, heir);
    return true;
  };
}

void shift(Stage& stage, Key key, const glm::vec3& offset) {
  stage.scene.set(key, "position", stage.scene.field_or(key, "position", glm::vec3(0)) + offset);
}

/// One way along an axis, and perhaps as far the other way along the next.
glm::vec3 whole_step(Stage& stage) {
  glm::vec3 step(0);
  const int axis = stage.dice.axis();
  step[axis] = stage.dice.sign() * stage.unit();
  if (stage.dice.one_in(2)) step[(axis + 1) % 3] = -step[axis];
  return step;
}

bool move_object(Stage& stage, Key object) {
  return set("position", nudged_position)(stage, object);
}

bool place_anew(Stage& stage, Key object) {
  stage.place(object, stage.placement());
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

/// Edits that leave some sum, count or set as it was, or that are too small for a tolerance.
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

MaybeValue moved_instance(Stage& stage, Key block) {
  Placements instances = stage.scene.field_or(block, "instances", Placements());
  if (instances.empty()) return stage.placements(1);
  Transform& instance = instances[stage.dice.below(instances.size())];
  instance.position = stage.dice.one_in(2) ? stage.placement().position : instance.position + stage.nudge();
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
      {"substitute-block", 2, BLOCK,
       substituting(set("instances",
                        [](Stage& stage, Key block) {
                          const std::size_t count =
                              stage.scene.field_or(block, "instances", Placements()).size();
                          return stage.placements(static_cast<std::uint32_t>(count));
                        }))},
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
      {"overflow-and-remove", 1, Section::top,
       [](Stage& stage, Key top) {
         // The block that does not fit is gone when the overflow ends, so no policy is ever shown it.
         std::size_t room = stage.scene.keys(Section::objects).size();
         for (const Key block : stage.scene.keys(Section::blocks))
           room += stage.scene.field_or(block, "instances", Placements()).size();
         stage.scene.set(top, "max_objects", static_cast<std::uint32_t>(room));
         follow_with(stage, stage.add(Section::blocks), [](Stage& later, Key block) {
           later.scene.remove(block);
           return true;
         });
         set_later(stage, top, "max_objects", {});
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
      {"alpha-mode", 6, MATERIAL,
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
      {"one-uv-number", 3, MATERIAL,
       either({inch("uv_offset", Numbers(2, 0), 0.1, 0.5), inch("uv_scale", Numbers(2, 1), 0.2, 1)})},
      {"inch-material", 5, MATERIAL,
       either({inch("uv_offset", Numbers(2, 0), 5e-4, 4e-3), inch("uv_scale", Numbers(2, 1), 5e-4, 4e-3),
               inch("alpha_cutoff", 0.5F, 1e-3, 0.02)})},
      {"rearrange-uvs", 4, MATERIAL,
       either({rearrange("uv_rotation", 30.0F), rearrange("uv_rotation", 30.0F),
               rearrange("uv_scale", Numbers{1, 2}), rearrange("uv_offset", Numbers{0.3F, 0})})},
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
  stage.scene.set(light, "row", std::nullopt);
  return true;
}

bool lose_atlas(Stage& stage, Key /*any*/) {
  stage.scene.set(TOP, ATLAS_LOSSES, stage.scene.field_or(TOP, ATLAS_LOSSES, 0U) + 1);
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

}  // namespace

std::span<const EditKind> edit_kinds() {
  static const EditKinds kinds = [] {
    EditKinds all;
    for (const EditKinds& group : {object_edits(), subtle_object_edits(), block_edits(), mesh_edits(),
                                   material_edits(), light_edits(), crowd_edits()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return kinds;
}

}  // namespace shadowbench::soak
