// Edits to suns, and the moves of the camera and of casters that only cascades care about.
#include "soak/edits/edit_tools.hpp"

namespace shadowbench::soak {
namespace {

std::vector<Key> suns_of(const Stage& stage) {
  std::vector<Key> suns = stage.scene.keys(Section::lights);
  std::erase_if(suns, [&stage](Key light) { return !stage.is_sun(light); });
  return suns;
}

Edit of_a_sun(const Edit& edit) {
  return [edit](Stage& stage, Key /*top*/) {
    const std::vector<Key> suns = suns_of(stage);
    return !suns.empty() && edit(stage, stage.dice.pick(suns));
  };
}

glm::vec3 sunlight(const Stage& stage, Key sun) {
  const glm::vec3 direction = stage.scene.field_or(sun, "direction", glm::vec3(0, -1, 0));
  return glm::normalize(direction);
}

bool keep_a_sun(Stage& stage, Key /*top*/) {
  const std::size_t suns = suns_of(stage).size();
  if (suns > 1 || (suns == 1 && !stage.dice.one_in(30))) return false;
  stage.add_sun();
  return true;
}

bool start_turning(Stage& stage, Key sun) {
  stage.scene.set(sun, "motion", Motion{.spin = {0, stage.dice.magnitude(0.01, 5), 0}});
  if (!stage.dice.one_in(3)) stage.scene.set(sun, "direction_step", stage.dice.magnitude(0.1, 20));
  edit_later(stage, Section::objects, move_object);
  set_later(stage, sun, "motion", {});
  return true;
}

/// The windows stay where they are, and the depth range must follow.
bool move_along_sunlight(Stage& stage, Key sun) {
  const float distance = stage.scene.field_or(sun, "distance", 1.0F) * stage.dice.magnitude(0.05, 3);
  const glm::vec3 offset = sunlight(stage, sun) * -distance;
  shift_camera(stage, offset);
  stage.sequel.emplace_back([&stage, offset] { shift_camera(stage, -offset); });
  return true;
}

/// Its shadow stays where it was, from before any near plane.
bool lift_toward_sun(Stage& stage, Key sun) {
  const std::optional<Key> object = stage.choose(Section::objects);
  if (!object) return false;
  shift(stage, *object, sunlight(stage, sun) * (stage.unit() * -stage.dice.magnitude(10, 1e4)));
  follow_with(stage, *object, move_object);
  return true;
}

bool scroll_and_move(Stage& stage, Key object) {
  shift_camera(stage, stage.nudge());
  return either({move_object, move_crowd, place_anew, remove_entry})(stage, object);
}

}  // namespace

EditKinds sun_edits() {
  constexpr Section ANY = Section::top;
  return {
      {"add-sun", 20, ANY, keep_a_sun},
      {"turn-sun", 2, ANY, of_a_sun(set_and_undo("direction", drawn_by(&Stage::light_direction)))},
      {"inch-sun", 2, ANY, of_a_sun(inch("direction", glm::vec3(0, -1, 0), 1e-6, 1e-2))},
      {"sun-motion", 1, ANY, of_a_sun(start_turning)},
      {"sun-distance", 2, ANY, of_a_sun(set("distance", drawn_by(&Stage::sun_distance)))},
      {"sun-size", 1, ANY, of_a_sun(set("size", drawn_by(&Stage::cascade_size)))},
      {"sun-cascades", 1, ANY, of_a_sun(set("cascades", drawn_by(&Stage::cascade_count)))},
      {"move-along-sunlight", 3, ANY, of_a_sun(move_along_sunlight)},
      {"lift-toward-sun", 3, ANY, of_a_sun(lift_toward_sun)},
      {"scroll-and-move", 10, Section::objects, scroll_and_move},
  };
}

}  // namespace shadowbench::soak
