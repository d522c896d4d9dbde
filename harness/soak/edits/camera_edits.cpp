// Edits to the camera, and to what follows it: culled lights and levels of detail.
#include <algorithm>

#include "soak/edits/edit_tools.hpp"

namespace shadowbench::soak {
namespace {

/// Queues the camera's way back to where it stands and what it looks at.
void bring_camera_back(Stage& stage, const Entry& pose) {
  stage.sequel.emplace_back([&stage, pose] {
    for (const char* field : {"position", "target"}) stage.scene.set(CAMERA, field, pose.at(field));
  });
}

void look_along(Stage& stage, const glm::vec3& direction) {
  stage.scene.set(CAMERA, "target", stage.camera_position() + direction * (stage.unit() * 9));
}

/// What a cache must not forget while the camera is elsewhere.
void edit_unseen(Stage& stage) {
  for (std::uint32_t count = stage.dice.from_to(1, 2); count > 0; --count) {
    if (stage.dice.one_in(3)) {
      edit_later(stage, Section::lights, either({set("position", nudged_position), lose_atlas}));
    } else {
      edit_later(stage, Section::objects, either({move_object, move_crowd, remove_entry}));
    }
  }
}

bool step_camera(Stage& stage, Key /*camera*/) {
  shift_camera(stage, stage.nudge());
  return true;
}

bool walk_or_stand(Stage& stage, Key camera) {
  if (stage.scene.field(camera, "motion")) {
    stage.scene.set(camera, "motion", {});
    return true;
  }
  Dice& dice = stage.dice;
  const Motion walk{.orbit = stage.unit() * dice.magnitude(0.5, 8),
                    .swing = dice.in_cube(stage.unit() * 3),
                    .spin = {0, dice.one_in(2) ? 0 : dice.between(-8, 8), 0},
                    .period = dice.magnitude(15, 400),
                    .phase = dice.between(0, 360)};
  stage.scene.set(camera, "motion", walk);
  return true;
}

bool turn_camera(Stage& stage, Key camera) {
  if (!stage.dice.one_in(3)) bring_camera_back(stage, *stage.scene.find(camera));
  look_along(stage, stage.light_direction());
  return true;
}

bool look_away(Stage& stage, Key camera) {
  const Entry pose = *stage.scene.find(camera);
  look_along(stage, -stage.camera_forward());
  edit_unseen(stage);
  bring_camera_back(stage, pose);
  return true;
}

bool teleport_camera(Stage& stage, Key camera) {
  const Entry pose = *stage.scene.find(camera);
  const float distance = stage.unit() * stage.dice.magnitude(3, stage.dice.one_in(4) ? 1e4 : 60);
  shift_camera(stage, stage.dice.direction() * distance);
  if (stage.dice.one_in(2)) edit_unseen(stage);
  bring_camera_back(stage, pose);
  return true;
}

/// Levels that start near the object's present distance, so that a step of the camera swaps them.
MaybeValue levels_of_detail(Stage& stage, Key object) {
  if (stage.dice.one_in(6)) return std::nullopt;
  const float distance =
      glm::distance(stage.scene.field_or(object, "position", glm::vec3(0)), stage.camera_position());
  Levels levels = {{stage.dice.pick({"quad", "plane"}),
                    std::max(distance + stage.unit() * stage.dice.between(-1, 1), 0.0F)}};
  if (stage.dice.one_in(2)) levels.push_back({"box", levels[0].distance * 1.1F + stage.unit()});
  return levels;
}

}  // namespace

EditKinds camera_edits() {
  constexpr Section SUBJECT = Section::camera;
  const auto bias = [](Stage& stage, Key) { return stage.dice.magnitude(1e-4, 0.5); };
  return {
      {"step-camera", 16, SUBJECT, step_camera},
      {"walk-camera", 4, SUBJECT, walk_or_stand},
      {"turn-camera", 5, SUBJECT, turn_camera},
      {"look-away", 6, SUBJECT, look_away},
      {"teleport-camera", 4, SUBJECT, teleport_camera},
      {"place-camera", 3, SUBJECT,
       [](Stage& stage, Key) {
         stage.place_camera();
         return true;
       }},
      {"zoom-camera", 2, SUBJECT, set("fov", drawn_by(&Stage::field_of_view))},
      {"cull-lights", 1, SUBJECT, set_and_undo("cull_lights", flipped("cull_lights", false))},
      {"object-lods", 5, Section::objects, set("lods", levels_of_detail)},
      {"depth-bias", 4, Section::lights, set_and_undo("depth_bias", bias)},
  };
}

}  // namespace shadowbench::soak
