#include "soak/edits/edit_tools.hpp"

#include <algorithm>

namespace shadowbench::soak {
namespace {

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

}  // namespace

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

bool remove_entry(Stage& stage, Key key) {
  stage.scene.remove(key);
  if (stage.scene.keys(key.section).empty() || stage.dice.one_in(2)) {
    stage.sequel.emplace_back([&stage, key] { stage.add(key.section); });
  }
  return true;
}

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

Edit inch(const std::string& field, const Value& by_default, double least, double most) {
  return set(field, inched(field, by_default, least, most));
}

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

Edit either(const std::vector<Edit>& edits) {
  return [edits](Stage& stage, Key key) { return stage.dice.pick(edits)(stage, key); };
}

void follow_with(Stage& stage, Key key, const Edit& edit) {
  stage.sequel.emplace_back([&stage, key, edit] {
    if (stage.scene.find(key) != nullptr) edit(stage, key);
  });
}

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

glm::vec3 whole_step(Stage& stage) {
  glm::vec3 step(0);
  const int axis = stage.dice.axis();
  step[axis] = stage.dice.sign() * stage.unit();
  if (stage.dice.one_in(2)) step[(axis + 1) % 3] = -step[axis];
  return step;
}

void edit_under_cover(Stage& stage, Key key, const std::string& field, const Value& value, Section edited,
                      const Edit& edit) {
  stage.scene.set(key, field, value);
  for (std::uint32_t count = stage.dice.from_to(1, 2); count > 0; --count) edit_later(stage, edited, edit);
  set_later(stage, key, field, {});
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

bool lose_atlas(Stage& stage, Key /*any*/) {
  stage.scene.set(TOP, ATLAS_LOSSES, stage.scene.field_or(TOP, ATLAS_LOSSES, 0U) + 1);
  return true;
}

void shift_camera(Stage& stage, const glm::vec3& offset) {
  shift(stage, CAMERA, offset);
  stage.scene.set(CAMERA, "target", stage.scene.field_or(CAMERA, "target", glm::vec3(0)) + offset);
}

}  // namespace shadowbench::soak
