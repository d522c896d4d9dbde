// The ranges, lights and camera that an import fills in.
#include <set>

#include "scene/importing/test_imports.hpp"

namespace shadowbench {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::filesystem::path level_file(const char* name) {
  return source_folder() / "scenes/blender" / name;
}

/// Adds a node with a closed box from -1 to 1.
int add_box(TestModel& model, const std::string& members) {
  const int mesh = model.add(
      "meshes", R"({"primitives": [{"attributes": {"POSITION": $0}, "indices": $1, "mode": 5}]})",
      {model.accessor("VEC3",
                      {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1}),
       model.accessor<std::uint8_t>("SCALAR", {6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3})});
  return model.add("nodes", R"({"mesh": $0, )" + members + "}", {mesh});
}

/// A floor 200 wide with a crate, and a point light with these members above them.
TestModel lamp_over_a_floor(const std::string& members, double height = 3) {
  TestModel model;
  add_box(model, R"("scale": [100, 0.1, 100])");
  add_box(model, R"("translation": [2, 1, 0])");
  model.set("extensions", R"({"KHR_lights_punctual": {"lights": [{"type": "point")" + members + "}]}}");
  model.add(
      "nodes",
      fmt::format(R"({{"translation": [0, {}, 0], "extensions": {{"KHR_lights_punctual": {{"light": 0}}}}}})",
                  height));
  return model;
}

float first_range(const std::shared_ptr<const Scenario>& scenario) {
  return state_at(scenario, 0).lights.at(0).range;
}

TEST(ImportStaging, ARangeFollowsTheIntensity) {
  const auto range = [](const std::string& members, double height = 3) {
    return first_range(bare_model(lamp_over_a_floor(members, height)));
  };
  EXPECT_FLOAT_EQ(range(R"(, "intensity": 2500)"), 10);
  EXPECT_FLOAT_EQ(range(R"(, "intensity": 10000)"), 20);
  EXPECT_FLOAT_EQ(range(R"(, "intensity": 60)"), 8) << "a dim file is not in Blender's units";
  EXPECT_GT(range(R"(, "intensity": 60)", 50), 50) << "it reaches something";
  EXPECT_LT(range(R"(, "intensity": 1e12)"), 200) << "it need not reach past the model";
  EXPECT_GT(range(""), 141) << "there is nothing to derive it from";
  EXPECT_FLOAT_EQ(range(R"(, "intensity": 2500, "range": 4)"), 4);
  EXPECT_FLOAT_EQ(first_range(imported(lamp_over_a_floor(R"(, "intensity": 2500)"),
                                       R"(, "version": 2, "scale": [3, 3, 3])")),
                  30);
}

TEST(ImportStaging, AGuessedRangeCoversEveryFrame) {
  const WorldState state = state_at(load_scenario(case_file("range-misses")), 35);
  for (const glm::vec3& corner : corners_of(state))
    EXPECT_THAT(glm::distance(corner, state.lights.at(0).position),
                testing::AllOf(testing::Gt(30), testing::Lt(state.lights[0].range)));

  TestModel model = skinned_triangle();
  model.animate(2, "translation", "STEP", {0, 1, 1.02F, 9}, {0, 1, 0, 0, 1, -70, 0, 1, 0, 0, 1, 0});
  model.set("extensions", R"({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 5}]}})");
  model.add("nodes", R"({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  EXPECT_GT(first_range(bare_model(model)), 72) << "a joint carries a corner away on frame 30 alone";
}

TEST(ImportStaging, LightsAndTheCameraStandInsideARoomOrASky) {
  for (const float wall : {8.0F, 3000.0F}) {
    TestModel model;
    add_box(model, fmt::format(R"("scale": [{0}, {0}, {0}])", wall));
    add_box(model, R"("translation": [3, 0, 0])");
    model.animate(add_box(model, R"("name": "mover")"), "translation", "LINEAR", {0, 0.1F},
                  {-3, 0, 0, -3, 0, 2});
    const auto scenario = bare_model(model);
    const WorldState state = state_at(scenario, 0);
    ASSERT_FALSE(state.lights.empty());
    const auto is_inside = [](const glm::vec3& point) {
      return glm::all(glm::lessThan(glm::abs(point), glm::vec3(8.0F)));
    };
    EXPECT_TRUE(is_inside(state.camera->position) || (wall > 8 && glm::length(state.camera->position) < 15))
        << wall;
    for (const LightState& light : state.lights) {
      EXPECT_TRUE(is_inside(light.position) || (wall > 8 && glm::length(light.position) < 15)) << wall;
      EXPECT_LT(light.range, 60);
    }
    EXPECT_GT(state.lights[0].range, glm::distance(state.lights[0].position, glm::vec3(-3, 0, 2)));
    EXPECT_THAT(scenario->notes, ElementsAre(testing::AllOf(HasSubstr("among its contents"),
                                                            testing::Not(HasSubstr("about its bounds")))));
  }
}

TEST(ImportStaging, AModelThatIsSeenFromOutsideKeepsTheOutsideLights) {
  TestModel model;
  add_box(model, R"("name": "crate")");
  const WorldState newest = state_at(bare_model(model), 0);
  const WorldState first = state_at(imported(model), 0);
  EXPECT_TRUE(
      std::ranges::equal(newest.lights, first.lights, {}, &LightState::position, &LightState::position));
  EXPECT_EQ(newest.camera->position, first.camera->position);
}

/// A floor and a crate under a sun that shines straight down.
TestModel sunny_floor(double half_width) {
  TestModel model;
  add_box(model, fmt::format(R"("scale": [{0}, 0.1, {0}])", half_width));
  add_box(model, R"("translation": [2, 1, 0])");
  model.set(
      "extensions",
      R"({"KHR_lights_punctual": {"lights": [{"name": "sun", "type": "directional", "intensity": 683}]}})");
  model.add(
      "nodes",
      R"({"rotation": [-0.70710678, 0, 0, 0.70710678], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  return model;
}

TEST(ImportStaging, ASunCoversTheModelFromACameraThatIsFilledIn) {
  const auto scenario = bare_model(sunny_floor(5));
  const WorldState state = state_at(scenario, 0);
  ASSERT_EQ(state.lights.size(), 1U);
  const LightState& sun = state.lights[0];
  ASSERT_TRUE(sun.sun && sun.has_map());
  EXPECT_TRUE(near({sun.direction, {sun.intensity, 0, 0}}, {{0, -1, 0}, {0.8, 0, 0}}));
  for (const glm::vec3& corner : corners_of(state))
    EXPECT_LE(glm::distance(corner, state.camera->position), sun.sun->distance);
  EXPECT_THAT(scenario->notes, Contains(HasSubstr("a still camera that is filled in")));
  EXPECT_EQ(state_at(imported(sunny_floor(5)), 0).sun_atlas.rows, 0U) << "version 1 has no suns";
}

TEST(ImportStaging, ASunAndItsCameraAreAnimated) {
  TestModel model = sunny_floor(500);
  model.add("cameras", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}})");
  model.add("nodes", R"({"name": "eye", "camera": 0})");
  model.animate(3, "translation", "LINEAR", {0, 1}, {0, 2, 8, 6, 2, 8});
  model.animate(2, "rotation", "LINEAR", {0, 1}, {-0.70710678, 0, 0, 0.70710678, 0, 0, 0, 1});
  const WorldState state =
      state_at(imported(model, R"(, "version": 2, "fps": 2)", R"(, "lights": {"sun": {"cascades": 2}})"), 1);
  EXPECT_TRUE(
      near({state.camera->position, state.lights.at(0).direction}, {{3, 2, 8}, {0, -0.7071, -0.7071}}));
  EXPECT_EQ(std::tuple(state.lights[0].sun->distance, state.lights[0].sun->cascades), std::tuple(60.0F, 2U));
}

TEST(ImportStaging, ASkyThatBlocksTheSunIsNamed) {
  TestModel model = sunny_floor(50);
  add_box(model, R"("name": "dome", "scale": [60, 60, 60])");
  const auto scenario = bare_model(model);
  EXPECT_THAT(scenario->notes, testing::IsSupersetOf({HasSubstr(R"("dome" keeps the light "sun")"),
                                                      HasSubstr("among its contents")}));
}

// Blender writes one animation per moving object. Work that grows with their square would outlast the test's
// time limit.
TEST(ImportStaging, TakesTwentyThousandAnimationsAndRefusesTooManyLights) {
  constexpr int MOVERS = 20'000;
  TestModel model = lamp_over_a_floor(R"(, "intensity": 2500)");
  const std::vector<int> keys = {model.accessor("SCALAR", {0, 0.03F}),
                                 model.accessor("VEC3", {1, 1, 1, 2, 2, 2})};
  for (int index = 0; index < MOVERS; ++index) {
    const int node = model.add("nodes", fmt::format(R"({{"mesh": 0, "translation": [{}, 1, {}]}})",
                                                    index % 200 * 5, index / 200 * 5));
    model.add(
        "animations",
        R"({"samplers": [{"input": $0, "output": $1}], "channels": [{"sampler": 0, "target": {"node": $2, "path": "scale"}}]})",
        {keys[0], keys[1], node});
  }
  const WorldState state = state_at(bare_model(model), 1);
  EXPECT_EQ(
      std::ranges::count(state.casters.models, 2.0F, [](const glm::mat4& matrix) { return matrix[0][0]; }),
      MOVERS);

  TestModel bright = lamp_over_a_floor("");
  for (int index = 0; index < 4096; ++index)
    bright.add("nodes", R"({"extensions": {"KHR_lights_punctual": {"light": 0}}})");
  EXPECT_THAT(refusal_of([&] { bare_model(bright); }), HasSubstr("past the limit of 4096 light entries"));
}

TEST(BlenderLevel, TheDoorTheRigAndTheShapeKeyAllPlay) {
  for (const char* file : {"level.glb", "level-defaults.glb"}) {
    const auto scenario = load_scenario(level_file(file));
    EXPECT_EQ(scenario->frames, 92U);
    const World start(scenario);
    const WorldState& before = start.state();
    const WorldState after = state_at(scenario, 45);
    std::set<std::string> changed;
    std::size_t cutouts = 0;
    for (std::size_t slot = 0; slot < before.casters.models.size(); ++slot) {
      const std::uint32_t mesh = before.casters.meshes[slot];
      if (before.casters.models[slot] != after.casters.models[slot] ||
          *before.meshes[mesh].positions != *after.meshes[mesh].positions)
        changed.insert(start.instance_name(before.casters.ids[slot]));
      cutouts += before.materials[before.casters.materials[slot]].alpha_mode == AlphaMode::mask ? 1 : 0;
    }
    EXPECT_THAT(changed, ElementsAre("Banner", "Door", "Guard")) << file;
    EXPECT_EQ(cutouts, 15U);
  }
}

TEST(BlenderLevel, NoLampCoversTheWholeLevel) {
  const WorldState state = state_at(load_scenario(level_file("level.glb")), 0);
  for (const auto& [name, range] :
       {std::pair("HallLamp", 11.4), {"StoreLamp", 7.4}, {"MessLamp", 7.4}, {"PorchSpot", 18.1}})
    EXPECT_NEAR(named(state.lights, name).range, range, 0.1) << name;
}

TEST(BlenderLevel, ALightIsFilledInWhereTheGuardWalks) {
  const auto scenario = load_scenario(level_file("level-defaults.glb"));
  EXPECT_THAT(scenario->notes, Contains(HasSubstr("Punctual Lights ticked")));
  const WorldState state = state_at(scenario, 0);
  const auto is_in_the_hall = [](const glm::vec3& point) {
    return point == glm::clamp(point, glm::vec3(-4, 0, -7), glm::vec3(4, 3, 0));
  };
  EXPECT_TRUE(std::ranges::any_of(state.lights, is_in_the_hall, &LightState::position));
}

}  // namespace
}  // namespace shadowbench
