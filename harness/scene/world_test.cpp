#include "scene/world.hpp"

#include "scene/generating/patterns.hpp"
#include "scene/test_scenes.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;

/// Puts the patches on frames 1, 2 and so on.
std::string steps_of(const std::vector<std::string>& patches) {
  std::string steps;
  for (std::size_t i = 0; i < patches.size(); ++i)
    steps += fmt::format(R"({}{{"frame": {}, "patch": {{{}}}}})", i > 0 ? ", " : "", i + 1, patches[i]);
  return R"(, "steps": [)" + steps + "]";
}

TEST(World, ModelMatrixIsScaleThenXYZThenPosition) {
  const auto scenario =
      scenario_of(with_lamp(R"("meshes": {"axes": {"positions": [1, 0, 0, 0, 1, 0, 0, 0, 1]}},
      "objects": {"a": {"mesh": "axes", "position": [10, 0, 0], "rotation": [90, 90, 180], "scale": [2, 3, 4]}})"));
  EXPECT_EQ(corners_of(state_at(scenario, 0)), (Points{{10, 0, -2}, {7, 0, 0}, {10, 4, 0}}));
}

TEST(World, QuadHasTheStatedUvs) {
  const WorldState state = state_at(scenario_of(R"({"lights": {}})"), 0);
  const MeshSlot& quad = named(state.meshes, "quad");
  ASSERT_EQ(quad.positions->size(), 4U);
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_EQ((*quad.positions)[i], glm::vec3((*quad.uvs)[i].x - 0.5F, 0.5F - (*quad.uvs)[i].y, 0));
}

TEST(World, PatchesMergeAndKeepFileOrder) {
  const auto scenario =
      scenario_of(with_lamp(R"("objects": {"z": {"mesh": "box", "position": [1, 2, 3]}, "a": {"mesh": "box"}},
      "blocks": {"row": {"mesh": "quad", "instances": [{}, {"position": [1, 0, 0]}]}})" +
                            steps_of({R"("objects": {"z": {"scale": [2, 2, 2]}, "m": {"mesh": "quad"}})",
                                      R"("objects": {"z": {"position": null}, "a": {"casts": false}})",
                                      R"("objects": {"z": null, "m": {"visible": false}})",
                                      R"("objects": {"z": {"mesh": "box"}}, "blocks": null)"})));
  World world(scenario);
  const WorldState& state = world.state();
  EXPECT_EQ(triangle_count(state), 28U);
  world.advance();
  EXPECT_THAT(caster_names(world), ElementsAre("z", "a", "m", "row[0]", "row[1]"));
  EXPECT_EQ(state.casters.models[0][3], glm::vec4(1, 2, 3, 1));
  world.advance();
  EXPECT_EQ(state.casters.models[0], glm::mat4(glm::mat3(2)));
  EXPECT_THAT(state.non_casters.ids, ElementsAre(1));
  world.advance();
  EXPECT_THAT(caster_names(world), ElementsAre("row[0]", "row[1]"));
  world.advance();
  EXPECT_THAT(state.casters.ids, ElementsAre(3)) << "a name that returns is a new instance";
}

TEST(World, RowsAreKeptWhileALightCasts) {
  const auto scenario =
      scenario_of(R"({"atlas": {"point_rows": 2}, "lights": {
      "a": {"type": "point", "position": [0, 0, 0], "range": 1}, "b": {"type": "point", "position": [0, 0, 0], "range": 1},
      "c": {"type": "point", "position": [0, 0, 0], "range": 1}})" +
                  steps_of({R"("lights": {"a": {"shadows": false}})", R"("lights": {"a": {"shadows": true}})",
                            R"("lights": {"b": null})", R"("lights": {"a": {"row": 0}})"}) +
                  "}");
  const auto rows = [&](std::uint32_t frame) {
    std::string text;
    for (const LightState& light : state_at(scenario, frame).lights)
      text += fmt::format("{}:{} ", light.id, light.row);
    return text;
  };
  EXPECT_THAT((std::vector{rows(0), rows(1), rows(2), rows(3), rows(4)}),
              ElementsAre("0:0 1:1 2:-1 ", "0:-1 1:1 2:0 ", "0:-1 1:1 2:0 ", "0:1 2:0 ", "0:0 2:1 "));
}

TEST(World, GenerationsCountOnlyWhatChanged) {
  const auto scenario = scenario_of(with_lamp(
      R"("meshes": {"m": {"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0]}},
      "textures": {"t": {"pattern": "checker", "size": [4, 4]}, "screen": {"live": true}}, "blocks": {"b": {"mesh": "m", "instances": [{}]}})" +
      steps_of({R"("meshes": {"m": {"positions": [0, 0, 0, 2, 0, 0, 0, 1, 0]}})",
                R"("meshes": {"m": {"uvs": [0, 0, 1, 0, 0, 1]}})", R"("textures": {"t": {"wrap": "mirror"}})",
                R"("textures": {"t": {"pattern": {"count": 2}}})",
                R"("blocks": {"b": {"instances": [{"scale": [2, 1, 1]}]}})", R"("atlas": {"point_size": 8})",
                R"("atlas": {"point_size": 8})"})));
  const auto generations = [](const WorldState& state) {
    return std::array{
        named(state.meshes, "m").generation,   named(state.meshes, "m").uv_generation,
        named(state.textures, "t").generation, named(state.textures, "screen").generation,
        state.casters.blocks[0].generation,    static_cast<std::uint32_t>(state.atlas.generation)};
  };
  World world(scenario);
  for (const char* wanted : {"x..x..", ".x.x..", "..xx..", "..xx..", "...xx.", "...x.x", "...x.."}) {
    const auto before = generations(world.state());
    world.advance();
    std::string changed;
    for (std::size_t i = 0; i < before.size(); ++i)
      changed += generations(world.state()).at(i) != before.at(i) ? 'x' : '.';
    EXPECT_EQ(changed, wanted) << "frame " << world.state().frame;
  }
  EXPECT_EQ(named(world.state().meshes, "m").bounds.max[0], 2);
}

TEST(World, AReusedSlotHasANewGeneration) {
  const auto scenario = scenario_of(
      with_lamp(R"("textures": {"old": {"pattern": "dots"}})" +
                steps_of({R"("textures": {"old": null})", R"("textures": {"new": {"pattern": "noise"}})"})));
  EXPECT_EQ(state_at(scenario, 2).textures.at(0).name, "new");
  EXPECT_GT(state_at(scenario, 2).textures[0].generation, state_at(scenario, 0).textures[0].generation);
}

TEST(World, MotionIsAFunctionOfTheFrame) {
  const auto scenario = scenario_of(
      R"({"objects": {"a": {"mesh": "box", "position": [0, 5, 0], "motion": {"orbit": 2, "swing": [0, 1, 0], "spin": [0, 45, 0], "period": 8}}},
      "lights": {"l": {"type": "spot", "position": [0, 0, 0], "range": 1, "motion": {"orbit": 1, "phase": 180, "spin": [0, 0, 45], "period": 8}}}})");
  EXPECT_EQ(state_at(scenario, 0).casters.models[0][3], glm::vec4(2, 5, 0, 1));
  const WorldState later = state_at(scenario, 2);
  EXPECT_EQ(later.casters.models[0][3], glm::vec4(0, 6, 2, 1));
  EXPECT_EQ(later.casters.models[0][0], glm::vec4(0, 0, -1, 0));
  EXPECT_TRUE(near({later.lights[0].position, later.lights[0].direction}, {{0, 0, -1}, {1, 0, 0}}));
  EXPECT_EQ(state_at(scenario, 10).casters.models, later.casters.models);
}

TEST(World, PoliciesSeeNoMoreThanFits) {
  const auto scenario = scenario_of(with_lamp(
      R"("max_objects": 2, "objects": {"a": {"mesh": "box"}}, "blocks": {"b": {"mesh": "box", "instances": [{}, {}]}})" +
      steps_of({R"("max_objects": null)", R"("lights": {"lamp": {"shadows": false}})"})));
  World world(scenario);
  for (const auto& wanted :
       {std::tuple(false, 2U, 0U), std::tuple(true, 3U, 1U), std::tuple(false, 0U, 0U)}) {
    const shadow_cache::FrameInputs inputs = policy_inputs(world.state());
    EXPECT_EQ(std::tuple(inputs.complete, inputs.instances.count, inputs.blocks.count), wanted);
    EXPECT_EQ(pass_inputs(world.state()).instances.count, 3U);
    world.advance();
  }
}

TEST(Patterns, BlendFromBackgroundToColour) {
  const auto alphas = [](PatternKind kind) {
    std::vector<int> values;
    for (const Rgba& pixel : draw_pattern({kind, 2}, 2, 2).pixels) values.push_back(pixel.a);
    return values;
  };
  EXPECT_THAT(alphas(PatternKind::checker), ElementsAre(255, 0, 0, 255));
  EXPECT_THAT(alphas(PatternKind::stripes), ElementsAre(255, 0, 255, 0));
  EXPECT_THAT(alphas(PatternKind::gradient), ElementsAre(64, 191, 64, 191));
  const ColorImage dot = draw_pattern({PatternKind::dots, 1, 1, {9, 8, 7, 255}}, 9, 9);
  EXPECT_EQ(dot.at(4, 4), (Rgba{9, 8, 7, 255}));
  EXPECT_EQ(dot.at(0, 0), (Rgba{0, 0, 0, 255}));
  EXPECT_NE(draw_pattern({PatternKind::leaves, 3, 1}, 16, 16),
            draw_pattern({PatternKind::leaves, 3, 2}, 16, 16));
}

}  // namespace
}  // namespace shadowbench
