#include <algorithm>
#include <set>

#include "scene/test_scenes.hpp"

namespace shadowbench {
namespace {

std::size_t moved_casters(const std::shared_ptr<const Scenario>& scenario) {
  const WorldState before = state_at(scenario, 0);
  const WorldState after = state_at(scenario, 1);
  std::size_t moved = 0;
  for (std::size_t slot = 0; slot < before.casters.models.size(); ++slot)
    moved += before.casters.models[slot] != after.casters.models[slot] ? 1 : 0;
  return moved;
}

bool is_within_range(const WorldState& state, std::size_t slot) {
  return std::ranges::any_of(state.lights, [&](const LightState& light) {
    return glm::distance(light.position, glm::vec3(state.casters.models[slot][3])) < light.range;
  });
}

TEST(Generator, YardIsTheReferenceScene) {
  const WorldState state = state_at(generate_scenario({}), 0);
  ASSERT_EQ(state.casters.models.size(), 200U);
  ASSERT_EQ(state.lights.size(), 4U);
  EXPECT_EQ(state.lights[3].range, 18);
  EXPECT_GE(std::set(state.casters.meshes.begin(), state.casters.meshes.end()).size(), 8U);
  float farthest = 0;
  for (std::size_t slot = 0; slot < 200; ++slot) {
    const glm::mat4& model = state.casters.models[slot];
    const std::size_t triangles = state.meshes[state.casters.meshes[slot]].indices->size() / 3;
    EXPECT_TRUE(triangles >= 30 && triangles <= 250) << triangles;
    EXPECT_TRUE(model[1].y >= 0.6F && model[1].y <= 2) << model[1].y;
    EXPECT_TRUE(is_within_range(state, slot));
    farthest = std::max({farthest, std::abs(model[3].x), std::abs(model[3].z)});
  }
  EXPECT_NEAR(farthest, 19.5, 0.5);
}

TEST(Generator, EveryPresetGivesTheCountsAskedFor) {
  for (const std::string_view preset : PRESET_NAMES) {
    SCOPED_TRACE(preset);
    const auto scenario = generate_scenario({.preset = std::string(preset),
                                             .meshes = 60,
                                             .point_lights = 2,
                                             .spot_lights = 3,
                                             .movers = 7,
                                             .moving_lights = 1,
                                             .cutouts = 11,
                                             .blocks = 4,
                                             .cookies = 2,
                                             .size = 32});
    const WorldState state = state_at(scenario, 0);
    EXPECT_EQ(state.casters.models.size(), 60U);
    EXPECT_EQ(moved_casters(scenario), 7U);
    EXPECT_EQ(state.casters.blocks.size(), 4U);
    EXPECT_EQ(
        std::ranges::count(state.casters.materials, AlphaMode::mask,
                           [&](std::uint32_t material) { return state.materials[material].alpha_mode; }),
        11);
    EXPECT_EQ(std::tuple(state.atlas.point_rows, state.atlas.spot_rows, state.atlas.spot_size),
              std::tuple(2U, 3U, 32U));
    EXPECT_EQ(
        std::ranges::count_if(state.lights, [](const LightState& light) { return light.cookie.has_value(); }),
        2);
    EXPECT_NE(state_at(scenario, 1).lights[0].position, state.lights[0].position);
    EXPECT_EQ(state_at(scenario, 1).lights[1].position, state.lights[1].position);
  }
}

TEST(Generator, ASingleMoverIsInALightsRange) {
  for (std::uint32_t seed = 1; seed <= 10; ++seed) {
    const auto scenario = generate_scenario({.meshes = 3000, .point_lights = 1, .movers = 1, .seed = seed});
    const WorldState before = state_at(scenario, 0);
    const WorldState after = state_at(scenario, 50);
    const auto mover = std::ranges::mismatch(before.casters.models, after.casters.models).in1;
    ASSERT_NE(mover, before.casters.models.end());
    EXPECT_TRUE(is_within_range(after, mover - before.casters.models.begin())) << seed;
  }
}

TEST(Generator, TheSeedAloneDecides) {
  const auto models = [](const GenerateOptions& options) {
    return state_at(generate_scenario(options), 0).casters.models;
  };
  EXPECT_NE(models({}), models({.seed = 2}));
  EXPECT_EQ(models({}), models({.spot_lights = 2, .cutouts = 50})) << "other flags move nothing";
  EXPECT_EQ(models({.seed = 7}), state_at(scenario_of(R"({"generate": {"seed": 7}})"), 0).casters.models);
  // Users' goldens and baselines rest on this layout.
  EXPECT_TRUE(near({models({})[0][3], models({})[199][3]},
                   {{-16.8904, 0.9443, 10.4472}, {4.8214, 0.6331, -17.7090}}));
}

TEST(Generator, EntriesCanBePatchedByTheirDocumentedNames) {
  const auto scenario = scenario_of(
      R"({"generate": {"meshes": 4, "point_lights": 1, "spot_lights": 1, "cutouts": 1, "blocks": 1, "cookies": 1},
      "steps": [{"frame": 1, "patch": {"objects": {"object_0": null, "ground": null}, "blocks": {"block_0": null}, "lights": {"point_0": null, "spot_0": {"range": 3}},
                 "materials": {"leaves": {"alpha_cutoff": 0.1}, "ground": null}, "textures": {"fronds": {"wrap": "clamp"}, "cookie_0": {"pattern": "dots"}}}}]})");
  const World world = world_at(scenario, 1);
  EXPECT_THAT(caster_names(world), testing::ElementsAre("object_1", "object_2"));
  EXPECT_EQ(world.state().lights.at(0).range, 3);
}

TEST(Generator, NamesTheFlagAtFault) {
  EXPECT_EQ(refusal_of([] { generate_scenario({.moving_lights = 5}); }),
            "--moving-lights: 5 is more than the number of lights, 4");
  EXPECT_THAT(refusal_of([] { generate_scenario({.preset = "forrest"}); }),
              testing::HasSubstr(R"(did you mean "forest"?)"));
  EXPECT_EQ(triangle_count(state_at(generate_scenario({.meshes = 0, .point_lights = 0}), 1)), 0U);
}

}  // namespace
}  // namespace shadowbench
