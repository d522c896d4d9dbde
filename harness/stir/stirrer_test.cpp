#include "stir/stirrer.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "io/files.hpp"
#include "scene/load.hpp"
#include "scene/world.hpp"
#include "stir/editor.hpp"
#include "testing/folders.hpp"
#include "testing/public_models.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::Not;

WorldState last_state(const std::shared_ptr<const Scenario>& scenario) {
  World world(scenario);
  while (world.state().frame + 1 < scenario->frames) world.advance();
  return world.state();
}

bool turns_its_texture_off(const MaterialSlot& material) {
  return material.features == 1 && material.albedo_tex != shadow_cache::NO_TEXTURE;
}

class Stirred : public testing::Test {
 protected:
  std::shared_ptr<const Scenario> crate_scene(const std::string& more = "", const LoadOptions& options = {}) {
    return load_scenario(folder.write("in/crate.json", R"({ // with a comment
        "objects": {"a \"crate\"": {"mesh": "box", "position": [3, 0, 0]},
                    "stirred-1": {"mesh": "box", "position": [30, 0, 0]}},
        "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10, "row": 1}})" +
                                                           more + "}"),
                         options);
  }
  std::string saved_text(const StirredScene& scene) {
    scene.save(folder / "out/saved.json");
    return read_file(folder / "out/saved.json", MAX_JSON_BYTES);
  }

  ScratchFolder folder;
};

TEST_F(Stirred, OnlyASceneWithNoTestOfItsOwnNeedsIt) {
  EXPECT_TRUE(needs_stirring(*crate_scene()));
  EXPECT_FALSE(needs_stirring(*crate_scene(R"(, "steps": [{"frame": 1}])")));
  EXPECT_FALSE(needs_stirring(*crate_scene(R"(, "golden": [1])", {.frames = 1})));
  EXPECT_FALSE(needs_stirring(*generate_scenario({.meshes = 3, .moving_lights = 1})));
  EXPECT_FALSE(needs_stirring(*generate_scenario({.meshes = 3, .churn = 1})));
  EXPECT_TRUE(needs_stirring(*generate_scenario({.meshes = 3})));
}

TEST_F(Stirred, EditsOnlyWhatIsSeenAndDependsOnTheSeedAlone) {
  const auto episode = [this](std::uint32_t seed) {
    const std::string text = saved_text(Stirrer(crate_scene(), false).episode(seed, 1, 200));
    return text.substr(text.find("\"steps\""));
  };
  EXPECT_THAT(episode(1), HasSubstr(R"("a \"crate\"")"));
  EXPECT_THAT(episode(1), Not(HasSubstr("\"stirred-1\"")));
  EXPECT_EQ(episode(1), episode(1));
  EXPECT_NE(episode(1), episode(2));
}

TEST_F(Stirred, TheSavedFileHoldsTheFlagsAndTheScenesOwnSteps) {
  const GenerateOptions flags{"forest", 30, 2, 1, 3, 1, 4, 1, 1, 16, 7};
  saved_text(Stirrer(generate_scenario(flags), false).short_round());
  EXPECT_EQ(load_scenario(folder / "out/saved.json")->generated, flags);

  const auto stepped = crate_scene(R"(, "golden": [0], "steps": [
      {"frame": 1, "patch": {"lights": {"lamp": {"range": 9.1}}}, "expect": {"changes": true}}])",
                                   {.size = 24});
  StirredScene scene = Stirrer(stepped, false).short_round();
  scene.end_after(2);
  EXPECT_THAT(saved_text(scene), Not(testing::AnyOf(HasSubstr("expect"), HasSubstr("golden"))));
  const WorldState state = last_state(load_scenario(folder / "out/saved.json"));
  EXPECT_EQ(state.atlas.point_size, 24);
  EXPECT_EQ(state.lights.at(0).range, 9.1F);
}

TEST_F(Stirred, ShrinksToTheStepsThatMatter) {
  StirredScene scene = Stirrer(crate_scene("", {.frames = 50}), false).full_round();
  const ScenarioTrial fails =
      [](const std::shared_ptr<const Scenario>& scenario) -> std::optional<std::uint32_t> {
    for (World world(scenario); world.state().frame < scenario->frames; world.advance()) {
      if (std::ranges::any_of(world.state().materials, turns_its_texture_off)) return world.state().frame;
    }
    return std::nullopt;
  };
  scene.end_after(fails(scene.load()).value());
  EXPECT_TRUE(shrink(scene, fails, [] { return true; }).minimal);
  // One adds the material, and one sets the field.
  EXPECT_EQ(scene.steps.size(), 2);
  EXPECT_EQ(scene.frames, 3);
  EXPECT_EQ(fails(scene.load()), 2);
}

/// Every episode loads, and a shift moves the caster by just that much in the world and can be undone.
void expect_stirrable(const std::shared_ptr<const Scenario>& scenario) {
  SCOPED_TRACE(scenario->name);
  const Stirrer stirrer(scenario, false);
  ASSERT_TRUE(stirrer.lights_see_anything());
  for (std::uint32_t number = 1; number <= 3; ++number)
    EXPECT_NO_THROW((void)stirrer.episode(1, number, 150).load());

  const SeenScene seen(scenario);
  stir::Editor editor(seen, Dice(1));
  const SeenCaster* caster = editor.movable();
  if (caster == nullptr) return;
  const glm::dvec3 offset = caster->ray * 0.25;
  stir::Editor::shift(editor.step(), *caster, offset);
  stir::Editor::unshift(editor.step(), *caster);
  StirredScene scene = stirrer.short_round();
  scene.end_after(scenario->frames - 1);
  const glm::mat4 before = seen.state().casters.models[caster->sight.slot];
  const auto model_after = [&](stir::Json& step) {
    scene.steps.push_back({scene.frames++, "\"patch\": " + step["patch"].dump()});
    return last_state(scene.load()).casters.models[caster->sight.slot];
  };
  const glm::dvec3 moved = model_after(editor.steps[0])[3] - before[3];
  EXPECT_LT(glm::distance(moved, offset), 1e-3 * glm::length(offset));
  EXPECT_EQ(model_after(editor.steps[1]), before);
}

TEST_F(Stirred, EveryPresetCanBe) {
  for (const std::string_view preset : PRESET_NAMES) {
    GenerateOptions flags = preset_defaults(preset, 30);
    flags.movers = 0;
    expect_stirrable(generate_scenario(flags, {.size = 32}));
  }
}

TEST_F(Stirred, ASunBringsTheCameraInAndKeepsTheSizeThatItWasLoadedWith) {
  EXPECT_THAT(saved_text(Stirrer(generate_scenario({.meshes = 9}), false).full_round()),
              Not(HasSubstr("camera")));
  const auto sunny =
      load_scenario(folder.write("sunny.json", R"({"generate": {"meshes": 30, "point_lights": 0, "suns": 1},
      "lights": {"moon": {"type": "directional", "size": 512}}})"),
                    {.size = 40});
  expect_stirrable(sunny);
  EXPECT_THAT(saved_text(Stirrer(sunny, false).full_round()),
              testing::AllOf(HasSubstr("camera"), HasSubstr("depth_bias"), HasSubstr("lods")));
  const World saved(load_scenario(folder / "out/saved.json"));
  for (const LightState& light : saved.state().lights) EXPECT_EQ(light.sun->size, 32) << light.name;
  EXPECT_FALSE(needs_stirring(*generate_scenario({.meshes = 3, .suns = 1, .camera_speed = 1})));
}

TEST_F(Stirred, APackedAtlasHasItsTilesMovedAndResized) {
  const auto packed = load_scenario(folder.write("packed.json", R"({"atlas": {"packed": {"size": 128}},
      "generate": {"meshes": 30, "point_lights": 1, "spot_lights": 1, "suns": 1, "cascades": 1, "size": 32},
      "lights": {"spot_0": {"size": 64}, "sun_0": {"size": 64}, "point_0": {"size": "auto"}},
      "budget": {"max_age": 2, "faces": 3}})"));
  expect_stirrable(packed);
  EXPECT_THAT(saved_text(Stirrer(packed, false).full_round()), HasSubstr(R"("mirrored":true)"));
  EXPECT_EQ(load_scenario(folder / "out/saved.json")->budget, packed->budget);
}

TEST_F(Stirred, EveryPublicModelCanBe) {
  const std::vector<PublicModel> models = public_models();
  if (models.empty()) GTEST_SKIP() << "no public models in " << public_files();
  for (const PublicModel& model : models) {
    if (model.triangles > 0) expect_stirrable(load_scenario(model.file, {.size = 32}));
  }
}

}  // namespace
}  // namespace shadowbench
