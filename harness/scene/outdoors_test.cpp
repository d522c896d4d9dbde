// Suns, the camera's motion and levels of detail.
#include "scene/test_scenes.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A scenario of a camera that looks along -z, a sun with these fields, and these further members.
std::string with_sun(const std::string& fields, const std::string& members = "") {
  return fmt::format(R"({{"camera": {{"position": [0, 0, 0], "target": [0, 0, -1]}},
                         "lights": {{"sun": {{"type": "directional"{}}}}}{}}})",
                     fields, members);
}

TEST(Suns, HaveNoRowThatAPolicyCouldTakeForAPointLights) {
  const WorldState state = state_at(scenario_of(with_sun("")), 0);
  EXPECT_EQ(state.lights[0].sun, (Sun{.cascades = 4, .distance = 60, .size = 1024, .row = 0}));
  EXPECT_TRUE(state.lights[0].has_map());
  EXPECT_FALSE(policy_inputs(state).owns_row(0));
  EXPECT_TRUE(policy_inputs(state).complete);
  EXPECT_EQ(state.atlas.point_rows, 0U);
}

TEST(Suns, EditingOneKeepsTheAtlases) {
  const std::string text = with_sun(R"(, "size": 32, "cascades": 2)", R"(, "steps": [
      {"frame": 1, "patch": {"lights": {"sun": {"size": 64}, "moon": {"type": "directional", "size": 8, "cascades": 3}}}},
      {"frame": 2, "patch": {"lights": {"sun": {"type": "point", "position": [1, 2, 3], "range": 4}}}}])");
  const auto scenario = scenario_of(text);
  const WorldState first = state_at(scenario, 0);
  const WorldState last = state_at(scenario, 2);
  EXPECT_EQ(std::tuple(first.sun_atlas.rows, first.sun_atlas.cascades, first.sun_atlas.size),
            std::tuple(2U, 3U, 64U));
  EXPECT_EQ(first.atlas, last.atlas);
  EXPECT_EQ(std::tuple(last.lights[0].type(), last.lights[0].row), std::tuple(LightType::point, 0));
  EXPECT_EQ(last.lights[1].own_row(), 1);
  EXPECT_EQ(state_at(scenario_of(text, {.size = 16}), 1).lights[0].sun->size, 32U);
  EXPECT_EQ(state_at(scenario_of(text, {.size = 1}), 0).lights[0].sun->size, 8U);
}

TEST(Suns, ABiasAdvancesTheGeneration) {
  const auto scenario = scenario_of(with_lamp(R"("steps": [
      {"frame": 1, "patch": {"lights": {"lamp": {"depth_bias": 0.1}}}},
      {"frame": 2, "patch": {"lights": {"lamp": {"range": 3}}}},
      {"frame": 3, "patch": {"lights": {"lamp": {"depth_bias": null}}}}])"));
  std::vector<std::uint32_t> generations(4);
  for (std::uint32_t frame = 0; frame < 4; ++frame)
    generations[frame] = state_at(scenario, frame).lights[0].generation;
  EXPECT_THAT(generations, ElementsAre(0, 1, 1, 2));
  EXPECT_TRUE(state_at(scenario, 0).rows_need_views);
  EXPECT_FALSE(state_at(scenario_of(with_sun("")), 0).rows_need_views);
}

TEST(Suns, BadOnesAreRefusedWithTheCause) {
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {R"({"lights": {"sun": {"type": "directional"}}})", R"(light "sun" needs a "camera")"},
           {with_sun("", R"(, "steps": [{"frame": 1, "patch": {"camera": null}}])"), R"(needs a "camera")"},
           {with_sun(R"(, "direction": [0, 0, 0])"), "lights.sun.direction: a direction cannot be zero"},
           {with_sun(R"(, "cascades": 9)"), "lights.sun.cascades: 9 is out of range"},
           {with_sun(R"(, "size": 16384)"), "lights.sun.size: 16384 is out of range"},
           {with_sun(R"(, "size": 100)"), "100 is not a power of two; use 64 or 128"},
           {with_sun("", R"(, "steps": [{"frame": 1, "patch": {"lights": {"sun": {"type": "spot"}}}}])"),
            "position"},
           {with_lamp(R"("steps": [{"frame": 1, "patch": {"lights": {"lamp": {"cascades": 2}}}}])"),
            "only a directional light"},
           {with_lamp(R"("objects": {"o": {"mesh": "box", "lods": [{"mesh": "quad", "distance": 1}]}})"),
            R"(need a "camera")"},
           {R"({"generate": {"suns": 1, "cascades": 9}})", "generate.cascades: 9 is more than the limit, 8"},
           {R"({"generate": {"sun_speed": 1}})", "there is no sun to turn"}}) {
    EXPECT_THAT(refusal_of([&source = text] { scenario_of(source); }), HasSubstr(message)) << text;
  }
}

TEST(CameraMotion, CarriesTheTargetAndSwapsLevelsOfDetail) {
  const auto scenario = scenario_of(with_lamp(R"(
      "camera": {"position": [0, 0, 1], "target": [0, 0, 0], "motion": {"velocity": [0, 0, 1], "spin": [0, 90, 0]}},
      "objects": {"o": {"mesh": "box", "lods": [{"mesh": "quad", "distance": 4}, {"mesh": "cone", "distance": 2}]}})"));
  const Camera camera = *state_at(scenario, 1).camera;
  EXPECT_TRUE(near({camera.position, camera.target}, {{0, 0, 2}, {-1, 0, 2}}));
  std::vector<std::string> meshes;
  for (World world(scenario); world.state().frame < 4; world.advance())
    meshes.push_back(world.state().meshes[world.state().casters.meshes[0]].name);
  EXPECT_THAT(meshes, ElementsAre("box", "cone", "cone", "quad"));
}

TEST(CameraMotion, AGeneratedOneWalksAtItsSpeedUnderATurningSun) {
  const auto scenario = scenario_of(
      R"({"generate": {"meshes": 5, "point_lights": 0, "suns": 1, "size": 32, "camera_speed": 0.05, "sun_speed": 2}})");
  const WorldState before = state_at(scenario, 7);
  const WorldState after = state_at(scenario, 8);
  EXPECT_NEAR(glm::distance(before.camera->position, after.camera->position), 0.05, 1e-4);
  EXPECT_NE(before.lights[0].direction, after.lights[0].direction);
  EXPECT_EQ(after.lights[0].sun->size, 32U);
}

}  // namespace
}  // namespace shadowbench
