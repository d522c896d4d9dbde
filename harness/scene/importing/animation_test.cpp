// Several animations at once, animation pointers and hidden nodes.
#include <numeric>

#include <glm/trigonometric.hpp>

#include "scene/importing/test_imports.hpp"

namespace shadowbench {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* NEWEST_AT_ONE_FPS = R"(, "version": 2, "fps": 1)";

/// An animation that takes what `pointer` names through `values`, one each second.
template <class T = float>
void point_at(TestModel& model, const std::string& pointer, const std::string& type,
              const std::vector<T>& values) {
  std::vector<float> times(values.size() / (type == "SCALAR" ? 1 : type.back() - '0'));
  std::iota(times.begin(), times.end(), 0.0F);
  model.add(
      "animations",
      R"({"samplers": [{"input": $0, "output": $1}], "channels": [{"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" +
          pointer + R"("}}}}]})",
      {model.accessor("SCALAR", times), model.accessor<T>(type, values)});
}

/// "a" is a triangle, and "holder" carries "b", a block, and the spot light "torch".
TestModel held_torch(const std::string& holder_members = "") {
  TestModel model = lone_triangle();
  model.set("extensions",
            R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 5, "intensity": 2}]}})");
  model.add("nodes", R"({"name": "holder", "children": [2, 3])" + holder_members + "}");
  model.add(
      "nodes",
      R"({"name": "b", "mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": $0}}}})",
      {model.accessor("VEC3", {-1, 0, 0})});
  model.add(
      "nodes",
      R"({"name": "torch", "translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  return model;
}

TEST(ImportAnimations, AllPlayTogetherAndTheFirstWinsAProperty) {
  TestModel model = lone_triangle();
  model.animate(0, "translation", "LINEAR", {0, 2}, {0, 0, 0, 8, 0, 0});
  model.animate(0, "scale", "LINEAR", {0, 4}, {1, 1, 1, 5, 5, 5});
  model.animate(0, "translation", "LINEAR", {0, 9}, {0, 0, 0, 0, 0, 9});
  const auto tip = [&](const std::string& table) {
    return Points{corners_of(state_at(imported(model, R"(, "fps": 1)" + table), 1))[1]};
  };
  EXPECT_TRUE(near(tip(R"(, "version": 2)"), {{6, 0, 0}}));
  EXPECT_TRUE(near(tip(R"(, "animation": "all")"), {{6, 0, 0}}));
  EXPECT_TRUE(near(tip(R"(, "animation": [2, "animation_1", 0])"), {{2, 0, 1}}));
  EXPECT_TRUE(near(tip(R"(, "animation": [])"), {{1, 0, 0}}));
  EXPECT_TRUE(near(tip(""), {{5, 0, 0}}));

  EXPECT_EQ(bare_model(model)->frames, 122U) << "an animation that drives nothing adds no frames";
  EXPECT_THAT(
      bare_model(model)->notes,
      Contains(
          R"(the animations "animation_0" and "animation_2" both drive the translation of "a"; the first is taken)"));
  EXPECT_THAT(imported(model)->notes,
              Contains(HasSubstr(R"(of its 3 animations only the first, "animation_0", plays)")));
  EXPECT_THAT(refusal_of([&] { imported(model, R"(, "animation": [0, "walk"])"); }),
              HasSubstr("import.animation[1]: unknown animation"));
  EXPECT_THAT(refusal_of([&] { imported(model, R"(, "animation": [0, 0])"); }), HasSubstr("already listed"));
  EXPECT_THAT(refusal_of([&] { imported(model, R"(, "version": 3)"); }),
              HasSubstr("import.version: format version 3 is newer"));
}

TEST(ImportAnimations, OneMorphWeightCanBeDrivenAlone) {
  TestModel model;
  model.add("nodes", R"({"mesh": $0})",
            {model.triangle("", R"("targets": [{"POSITION": $0}, {"POSITION": $1}])",
                            {model.accessor("VEC3", {0, 0, 1, 0, 0, 0, 0, 0, 0}),
                             model.accessor("VEC3", {0, 1, 0, 0, 0, 0, 0, 0, 0})})});
  point_at(model, "/nodes/0/weights/1", "SCALAR", {0, 3});
  model.animate(0, "weights", "LINEAR", {0, 1}, {0, 0, 2, 7});
  EXPECT_EQ(corners_of(state_at(imported(model, NEWEST_AT_ONE_FPS), 1))[0], glm::vec3(0, 3, 2));
}

TEST(ImportAnimations, PointersDriveALightUntilAPatchTakesAField) {
  TestModel model = held_torch();
  const std::string light = "/extensions/KHR_lights_punctual/lights/0/";
  point_at(model, light + "range", "SCALAR", {5, 6, 7});
  point_at(model, light + "intensity", "SCALAR", {2, 1});
  point_at(model, light + "color", "VEC3", {1, 1, 1, 1, 0, 0});
  point_at(model, light + "spot/outerConeAngle", "SCALAR", {0.5, glm::radians(30.0F), 2});
  point_at(model, light + "spot/innerConeAngle", "SCALAR", {0, 1});
  const auto scenario =
      imported(model, NEWEST_AT_ONE_FPS + std::string(R"(, "scale": [2, 2, 2])"),
               R"(, "steps": [{"frame": 2, "patch": {"lights": {"torch": {"range": 3}}}}])");
  const auto torch = [&](std::uint32_t frame) { return named(state_at(scenario, frame).lights, "torch"); };
  EXPECT_TRUE(near({{torch(1).range, torch(1).outer_angle, torch(1).inner_angle}, torch(1).color},
                   {{12, 30, 30}, {1, 0, 0}}));
  EXPECT_FLOAT_EQ(torch(1).intensity, torch(0).intensity / 2);
  EXPECT_EQ(std::tuple(torch(2).range, torch(2).outer_angle), std::tuple(3.0F, 85.0F));
  EXPECT_THAT(scenario->notes, Contains(HasSubstr("clamped")));
}

TEST(ImportAnimations, PointersDriveAMaterialUntilItIsPatchedOrRemoved) {
  TestModel model = lone_triangle();
  model.add("materials", R"({"name": "ivy", "alphaMode": "MASK"})");
  const std::string transform =
      "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/";
  point_at(model, "/materials/0/alphaCutoff", "SCALAR", {0.5, 0.25, 0.125});
  point_at(model, "/materials/0/pbrMetallicRoughness/baseColorFactor", "VEC4", {1, 1, 1, 1, 1, 1, 1, 0.75});
  point_at(model, transform + "offset", "VEC2", {0, 0, 1, 2, 3, 4});
  point_at(model, transform + "scale", "VEC2", {1, 1, 5, 6});
  point_at(model, transform + "rotation", "SCALAR", {0, glm::radians(90.0F)});
  point_at(model, "/materials/0/emissiveFactor", "VEC3", {0, 0, 0, 1, 1, 1});
  const auto scenario =
      imported(model, NEWEST_AT_ONE_FPS,
               R"(, "steps": [{"frame": 2, "patch": {"materials": {"ivy": {"alpha_cutoff": 0.5}}}},
      {"frame": 3, "patch": {"materials": {"ivy": null}}}, {"frame": 4, "patch": {"materials": {"new": {}}}}])");
  const auto fields = [&](std::uint32_t frame) {
    const MaterialSlot material = state_at(scenario, frame).materials.at(1);
    return Points{{material.uv_offset, material.alpha_cutoff},
                  {material.uv_scale, material.albedo.a},
                  {material.uv_rotation, 0, 0}};
  };
  EXPECT_TRUE(near(fields(1), {{1, 2, 0.25}, {5, 6, 0.75}, {90, 0, 0}}));
  EXPECT_TRUE(near(fields(2), {{3, 4, 0.5}, {5, 6, 0.75}, {90, 0, 0}}));
  EXPECT_TRUE(near(fields(4), {{0, 0, 0.5}, {1, 1, 1}, {0, 0, 0}}))
      << "the slot's next material is not driven";
  EXPECT_THAT(scenario->notes, Contains(R"(animation channels that drive "emissiveFactor" are skipped)"));
}

TEST(ImportAnimations, APointerPastItsArrayIsRefused) {
  for (const char* pointer :
       {"/nodes/1/scale", "/materials/0/alphaCutoff", "/extensions/KHR_lights_punctual/lights/0/range"}) {
    TestModel model = lone_triangle();
    point_at(model, pointer, "VEC3", {1, 1, 1});
    EXPECT_THAT(refusal_of([&] { bare_model(model); }),
                HasSubstr("animations[0].channels[0].target: the pointer's index"));
    EXPECT_EQ(refusal_of([&] { imported(model); }), "accepted") << "version 1 never read it";
  }
}

TEST(ImportAnimations, ANodeHidesAllBelowItInEitherVersion) {
  TestModel model = held_torch();
  point_at<std::uint8_t>(model, "/nodes/1/extensions/KHR_node_visibility/visible", "SCALAR", {1, 0, 1});
  for (const char* table : {NEWEST_AT_ONE_FPS, R"(, "fps": 1)"}) {
    World world(imported(model, table));
    for (const bool shown : {true, false, true}) {
      const LightState& torch = named(world.state().lights, "torch");
      EXPECT_EQ(std::tuple(caster_names(world).size(), torch.has_map(), torch.intensity > 0),
                std::tuple(shown ? 2U : 1U, shown, shown));
      world.advance();
    }
  }
}

TEST(ImportAnimations, APatchRevealsAHiddenNode) {
  const auto scenario =
      imported(held_torch(R"(, "extensions": {"KHR_node_visibility": {"visible": false}})"), "",
               R"(, "steps": [{"frame": 1, "patch": {"objects": {"holder": {"visible": true}}}},
                                                {"frame": 2, "patch": {"objects": {"holder": {"visible": null}}}}])");
  EXPECT_THAT(caster_names(world_at(scenario, 0)), ElementsAre("a"));
  EXPECT_THAT(caster_names(world_at(scenario, 1)), ElementsAre("a", "b[0]"));
  EXPECT_THAT(caster_names(world_at(scenario, 2)), ElementsAre("a"));
}

TEST(ImportAnimations, TheCasesPlayAsTheirFilesSay) {
  const auto moves = [](const std::shared_ptr<const Scenario>& scenario) {
    return corners_of(state_at(scenario, 0)) != corners_of(state_at(scenario, 30));
  };
  for (const char* name : {"two-animations", "pointer"}) {
    EXPECT_TRUE(moves(load_scenario(case_file(name)))) << name;
    EXPECT_TRUE(moves(importing(case_file(name), R"(, "animation": "all")"))) << name;
    EXPECT_FALSE(moves(importing(case_file(name)))) << name;
  }
  EXPECT_EQ(triangle_count(state_at(load_scenario(case_file("hidden")), 0)), 0U);
  EXPECT_EQ(triangle_count(state_at(importing(case_file("hidden")), 0)), 0U);
  EXPECT_FALSE(named(state_at(load_scenario(case_file("hidden-light")), 0).lights, "L").has_map());
  EXPECT_TRUE(state_at(load_scenario(case_file("nearest")), 0).textures.at(0).nearest);
  EXPECT_FALSE(state_at(importing(case_file("nearest")), 0).textures.at(0).nearest);
  for (const char* name : {"opaque-other-format", "optional-specgloss", "duplicate-key-in-extras"})
    EXPECT_EQ(triangle_count(state_at(load_scenario(case_file(name)), 0)), 2U) << name;
}

}  // namespace
}  // namespace shadowbench
