// glTF models, from the file to the drawn maps.
#include <array>

#include <gmock/gmock.h>

#include "check/check.hpp"
#include "check/twin.hpp"
#include "image/color_files.hpp"
#include "io/files.hpp"
#include "reference/reference.hpp"
#include "render/lit/lit_view.hpp"
#include "scene/load.hpp"
#include "testing/folders.hpp"
#include "testing/public_models.hpp"
#include "testing/test_graphics.hpp"
#include "testing/test_model.hpp"

namespace shadowbench {
namespace {

/// A skinned and morphed cutout, and an instanced block of it, which all move within a quarter of a second.
std::shared_ptr<const Scenario> waving_leaves(const LoadOptions& options) {
  TestModel model;
  ColorImage leaf(2, 2, {255, 255, 255, 255});
  leaf.at(0, 0).a = 0;
  model.add("images", R"({"bufferView": $0})", {model.view(encode_png(leaf))});
  model.add("textures", R"({"source": 0})");
  model.add("materials", R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
      "extensions": {"KHR_texture_transform": {"scale": [2, 3], "rotation": 0.4}}}}})");
  model.triangle(R"("TEXCOORD_0": $0, "JOINTS_0": $1, "WEIGHTS_0": $2)",
                 R"("material": 0, "targets": [{"POSITION": $3}])",
                 {model.accessor("VEC2", {0, 0, 1, 0, 0, 1}),
                  model.accessor<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}),
                  model.accessor("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}),
                  model.accessor("VEC3", {-0.5, -0.5, 0, 0, 0, 0, 0, 0, 0})});
  model.add("nodes", R"({"mesh": 0, "skin": 0, "children": [1]})");
  model.add("nodes", R"({"children": [2]})");
  model.add("nodes",
            R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": $0}}}})",
            {model.accessor("VEC3", {-1, 0, -0.5, 1, 0, -0.5})});
  model.add("skins", R"({"joints": [1, 2]})");
  model.add("animations",
            R"({"samplers": [{"input": $0, "output": $1}, {"input": $0, "output": $2}], "channels": [
      {"sampler": 0, "target": {"node": 2, "path": "translation"}}, {"sampler": 1, "target": {"node": 0, "path": "weights"}}]})",
            {model.accessor("SCALAR", {0, 0.25}), model.accessor("VEC3", {0, 0, 0, 0, 0.3, 0.4}),
             model.accessor("SCALAR", {0, 1})});
  const ScratchFolder folder;
  return load_scenario(folder.write("leaves.glb", model.glb()), options);
}

/// As the bare file plays, in eight frames and with a small view.
std::shared_ptr<const Scenario> small_level(const std::string& file) {
  return parse_scenario(
      R"({"camera": {"size": [64, 36]}, "import": {"version": 2, "fps": 2, "file": ")" + file + R"("}})",
      source_folder() / "scenes/blender/small.json", {.size = 32});
}

void expect_agreement_through_the_animation(const std::shared_ptr<const Scenario>& scenario) {
  const std::uint32_t last = scenario->frames - 1;
  const ReferenceVerdict verdict =
      compare_with_reference(test_graphics(), scenario, std::array{0U, last / 3, 2 * last / 3, last});
  EXPECT_THAT(verdict.mismatches, testing::IsEmpty()) << scenario->name;
  EXPECT_GT(verdict.covered, 0) << scenario->name;
}

/// The rays must not agree if they miss the holes, or the deformation.
void expect_faults_to_show(const std::shared_ptr<const Scenario>& scenario, bool cutout, bool deformed) {
  AtlasComparer comparer(test_graphics());
  Twin twin(test_graphics(), comparer, scenario, {}, Readback::every_frame);
  twin.step();
  const auto differs_from = [&twin](const WorldState& state) {
    ReferenceVerdict verdict;
    hold_to_reference(twin.maps(), state, test_graphics().info(), verdict);
    return !verdict.mismatches.empty();
  };
  WorldState solid = twin.world().state();
  for (MaterialSlot& material : solid.materials) material.alpha_mode = AlphaMode::opaque;
  EXPECT_EQ(differs_from(solid), cutout) << scenario->name;

  World later(scenario);
  while (later.state().frame < scenario->frames / 3) later.advance();
  WorldState posed = twin.world().state();
  posed.meshes = later.state().meshes;
  EXPECT_EQ(differs_from(posed), deformed) << scenario->name;
}

CheckResult check_under_every_policy(const std::shared_ptr<const Scenario>& scenario,
                                     const PlantedFault* fault = nullptr) {
  const ScratchFolder out;
  CheckOptions options{.fault = fault, .goldens = GoldenUse::ignore, .out = out.path()};
  for (const std::string_view name : shadow_cache::POLICY_NAMES)
    options.policies.push_back(built_in_policy(std::string(name)));
  return check_scenarios(test_graphics(), {&scenario, 1}, options);
}

TEST(ImportedModels, ABuiltOneAgreesWithTheReference) {
  expect_agreement_through_the_animation(waving_leaves({.size = 128}));
  expect_faults_to_show(waving_leaves({.size = 128}), true, true);
}

TEST(ImportedModels, ABuiltOnePassesUnlessThePolicyIsBlindToItsAnimation) {
  const auto scenario = waving_leaves({.size = 32});
  EXPECT_TRUE(check_under_every_policy(scenario).passed());
  const auto blind = std::ranges::find(planted_faults(), "vertices", &PlantedFault::name);
  ASSERT_NE(blind, planted_faults().end());
  EXPECT_FALSE(check_under_every_policy(scenario, &*blind).passed());
}

TEST(ImportedModels, TheNearestFilterShapesACutout) {
  const auto scenario =
      load_scenario(source_folder() / "harness/scene/importing/cases/nearest.gltf", {.size = 64});
  expect_agreement_through_the_animation(scenario);
  AtlasComparer comparer(test_graphics());
  Twin twin(test_graphics(), comparer, scenario, {}, Readback::every_frame);
  twin.step();
  WorldState filtered = twin.world().state();
  filtered.textures.at(0).nearest = false;
  ReferenceVerdict verdict;
  hold_to_reference(twin.maps(), filtered, test_graphics().info(), verdict);
  EXPECT_FALSE(verdict.mismatches.empty());
}

TEST(ImportedModels, ASunFollowsAnAnimatedCameraWhileLightsAndCastersBlink) {
  TestModel model;
  model.set(
      "extensions",
      R"({"KHR_lights_punctual": {"lights": [{"type": "directional"}, {"type": "point", "range": 9}]}})");
  model.add("cameras", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}})");
  model.add("nodes", R"({"camera": 0})");
  model.add("nodes", R"({"mesh": $0, "translation": [-3, -3, 0], "scale": [9, 9, 9]})", {model.triangle()});
  model.add("nodes", R"({"mesh": 0, "translation": [0, 0, 1]})");
  model.add("nodes",
            R"({"rotation": [0.1, 0.2, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  model.add("nodes", R"({"translation": [0, 0, 3], "extensions": {"KHR_lights_punctual": {"light": 1}}})");
  model.animate(0, "translation", "LINEAR", {0, 0.3F}, {-1, 0, 5, 2, 1, 4});
  // The caster goes while both lights are hidden, so that they come back to another scene.
  for (const auto& [node, from, to] : {std::tuple(2, 0.12F, 0.25F), {3, 0.09F, 0.15F}, {4, 0.05F, 0.19F}}) {
    model.add(
        "animations",
        R"({"samplers": [{"input": $0, "output": $1}], "channels": [{"sampler": 0, "target": {"path": "pointer",
                  "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/$2/extensions/KHR_node_visibility/visible"}}}}]})",
        {model.accessor("SCALAR", {0, from, to}), model.accessor<std::uint8_t>("SCALAR", {1, 0, 1}), node});
  }
  const ScratchFolder folder;
  const auto scenario = load_scenario(folder.write("walk.glb", model.glb()), {.size = 32});
  expect_agreement_through_the_animation(scenario);
  EXPECT_TRUE(check_under_every_policy(scenario).passed());
}

TEST(ImportedModels, TheBlenderLevelAgreesWithTheReferenceAndPasses) {
  for (const char* file : {"level.glb", "level-defaults.glb"}) {
    const auto scenario = small_level(file);
    expect_agreement_through_the_animation(scenario);
    EXPECT_TRUE(check_under_every_policy(scenario).passed()) << file;
  }
}

TEST(ImportedModels, TheBlenderLevelsViewIsExposed) {
  for (const char* file : {"level.glb", "level-defaults.glb"}) {
    Playback playback(test_graphics(), small_level(file));
    ShadowMaps maps(playback, RecorderKind::indirect, shadow_cache::make_policy("none"));
    LitView view(test_graphics(), playback.resources());
    view.advance(playback.advance());
    maps.draw();
    std::vector<int> levels;
    const ColorImage picture = view.picture(playback.state(), maps);
    levels.reserve(picture.pixels.size());
    for (const Rgba& pixel : picture.pixels) levels.push_back(pixel.r);
    std::ranges::sort(levels);
    EXPECT_LT(levels[levels.size() * 90 / 100], 245) << file;
    EXPECT_GT(levels[levels.size() * 98 / 100], 180) << file;
  }
}

TEST(ImportedModels, AStoredImportMatchesItsGoldensUntilItTakesTheNewDefaults) {
  const auto passes = [](const char* name, const char* more_keys) {
    const std::filesystem::path file = source_folder() / "harness/reference/stored_imports/scenes" / name;
    std::string text = read_file(file, 1U << 10U);
    const auto scenario = parse_scenario(text.insert(text.find(R"("fps")"), more_keys), file);
    const ScratchFolder out;
    return check_scenarios(test_graphics(), {&scenario, 1},
                           {.policies = {built_in_policy("precise")}, .out = out.path()})
        .passed();
  };
  EXPECT_TRUE(passes("level.json", ""));
  EXPECT_TRUE(passes("level-defaults.json", ""));
  EXPECT_FALSE(passes("level-defaults.json", R"("version": 2, )"));
}

TEST(ImportedModels, ThePublicOnesAgreeWithTheReference) {
  if (public_models().empty()) GTEST_SKIP() << "the public glTF models are absent";
  for (const PublicModel& model : public_models()) {
    if (model.triangles == 0) continue;
    const auto scenario = load_scenario(model.file, {.size = 128});
    expect_agreement_through_the_animation(scenario);
    const bool deformed = model.has("skin") || model.has("morph");
    if (deformed || model.has("MASK")) expect_faults_to_show(scenario, model.has("MASK"), deformed);
  }
}

TEST(ImportedModels, ThePublicOnesPassUnderEveryPolicy) {
  if (public_models().empty()) GTEST_SKIP() << "the public glTF models are absent";
  for (const PublicModel& model : public_models())
    EXPECT_TRUE(check_under_every_policy(load_scenario(model.file, {.size = 16})).passed()) << model.file;
}

}  // namespace
}  // namespace shadowbench
