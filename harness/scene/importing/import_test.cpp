#include "image/color_files.hpp"
#include "scene/importing/test_imports.hpp"
#include "testing/public_models.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// "arm", mirrored in x at (0, 0, 5), carries "hand", a triangle that is turned a quarter about z at (2, 0,
/// 0).
TestModel mirrored_arm() {
  TestModel model;
  model.add(
      "nodes",
      R"({"name": "arm", "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1], "children": [1]})");
  model.add(
      "nodes",
      R"({"name": "hand", "mesh": $0, "translation": [2, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678]})",
      {model.triangle()});
  return model;
}

TEST(Import, PlacesMirroredHierarchies) {
  EXPECT_TRUE(near(corners_of(state_at(imported(mirrored_arm()), 0)), {{-2, 0, 5}, {-2, 1, 5}, {-1, 0, 5}}));
  EXPECT_TRUE(near(
      corners_of(state_at(
          imported(mirrored_arm(), R"(, "position": [0, 9, 0], "rotation": [0, 180, 0], "scale": [2, 2, 2])"),
          0)),
      {{4, 9, -10}, {4, 11, -10}, {2, 9, -10}}));
}

TEST(Import, PatchesReplacePartsOfANodesTransform) {
  const auto patched = [](const std::string& objects) {
    return corners_of(state_at(imported(mirrored_arm(), "", one_step(R"("objects": )" + objects)), 1));
  };
  EXPECT_TRUE(near(patched(R"({"arm": {"position": [0, 0, 0]}})"), {{-2, 0, 0}, {-2, 1, 0}, {-1, 0, 0}}));
  EXPECT_TRUE(near(patched(R"({"arm": {"scale": [1, 1, 1]}})"), {{2, 0, 5}, {2, 1, 5}, {1, 0, 5}}));
  EXPECT_TRUE(near(patched(R"({"hand": {"rotation": [0, 0, 0]}})"), {{-2, 0, 5}, {-3, 0, 5}, {-2, 1, 5}}));
  EXPECT_TRUE(near(patched(R"({"hand": {"scale": [3, 1, 1], "position": null}})"),
                   {{-2, 0, 5}, {-2, 3, 5}, {-1, 0, 5}}));
  EXPECT_TRUE(near(patched(R"({"arm": {"motion": {"swing": [0, 0, 1], "period": 4}}})"),
                   {{-2, 0, 6}, {-2, 1, 6}, {-1, 0, 6}}));
}

TEST(Import, NodesHandDownVisibilityAndRemoval) {
  const auto casters = [](const std::string& objects) {
    return caster_names(world_at(imported(mirrored_arm(), "", one_step(R"("objects": )" + objects)), 1));
  };
  EXPECT_THAT(casters(R"({"arm": {"visible": false}})"), ElementsAre());
  EXPECT_THAT(casters(R"({"hand": {"casts": true}, "arm": {"casts": false}})"), ElementsAre("hand"));
  EXPECT_THAT(casters(R"({"arm": null})"), ElementsAre());
  EXPECT_THAT(casters(R"({"arm": null, "hand": null})"), ElementsAre());
  EXPECT_THAT(casters(R"({"arm": {"mesh": "box"}})"), ElementsAre("arm", "hand"));
  EXPECT_THAT(refusal_of([&] { casters(R"({"hnad": {"casts": false}})"); }),
              HasSubstr(R"(did you mean "hand"?)"));
}

TEST(Import, NamesAreUniqueAndPartsFollowTheirNode) {
  TestModel model;
  model.add(
      "meshes",
      R"({"name": "box", "primitives": [{"attributes": {"POSITION": $0}}, {"attributes": {"POSITION": $0}}]})",
      {model.accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0})});
  for (const char* node : {R"({"name": "a", "mesh": 0})", R"({"name": "a", "mesh": 0})", R"({"mesh": 0})"})
    model.add("nodes", node);
  const World world = world_at(
      imported(
          model, "",
          R"(, "materials": {"red": {}}, "objects": {"a#2": {"material": "red", "position": [7, 0, 0]}})"),
      0);
  EXPECT_THAT(caster_names(world), ElementsAre("a", "a/1", "a#2", "a#2/1", "node_2", "node_2/1"));
  EXPECT_THAT(world.state().casters.materials, ElementsAre(0, 0, 1, 1, 0, 0));
  EXPECT_EQ(world.state().casters.models[3][3].x, 7);
  EXPECT_EQ(world.state().meshes[world.state().casters.meshes[2]].name, "box#2");
}

TEST(Import, CutoutsKeepAllThatTheirAlphaDependsOn) {
  TestModel model;
  model.add("images", R"({"name": "leaf", "bufferView": $0})",
            {model.view(encode_png(ColorImage(1, 2, {0, 0, 0, 77})))});
  model.add("samplers", R"({"wrapS": 33071, "wrapT": 33648})");
  model.add("textures", R"({"source": 0, "sampler": 0})");
  model.add(
      "materials",
      R"({"name": "hedge", "alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.75],
      "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 3], "rotation": 1.57079633, "texCoord": 1}}}}})");
  const int mesh =
      model.triangle(R"("TEXCOORD_0": $0, "TEXCOORD_1": $1, "COLOR_0": $2)", R"("material": 0)",
                     {model.accessor("VEC2", {0, 0, 0, 0, 0, 0}), model.accessor("VEC2", {0, 0, 1, 0, 0, 4}),
                      model.accessor<std::uint8_t>("VEC4", {0, 0, 0, 255, 0, 0, 0, 51, 0, 0, 0, 0},
                                                   R"("normalized": true)")});
  model.add("nodes", R"({"mesh": $0})", {mesh});
  const auto scenario = imported(model, "", one_step(R"("materials": {"hedge": {"alpha_cutoff": 0.9}})"));
  const WorldState state = state_at(scenario, 0);
  const MaterialSlot& material = state.materials[state.casters.materials.at(0)];
  EXPECT_EQ(std::tuple(material.alpha_mode, material.alpha_cutoff, material.albedo.a),
            std::tuple(AlphaMode::mask, 0.25F, 0.75F));
  EXPECT_TRUE(
      near({{material.uv_offset, material.uv_rotation}, {material.uv_scale, 0}}, {{0.5, 0, 90}, {2, 3, 0}}));
  const TextureSlot& texture = state.textures.at(material.albedo_tex);
  EXPECT_EQ(std::tuple(texture.name, texture.wrap_u, texture.wrap_v, texture.pixels->at(0, 1).a),
            std::tuple("leaf", Wrap::clamp, Wrap::mirror, 77));
  EXPECT_EQ(named(state.meshes, "mesh_0").uvs->at(2), glm::vec2(0, 4));
  EXPECT_THAT(*named(state.meshes, "mesh_0").alphas, ElementsAre(1, 0.2F, 0));
  EXPECT_EQ(named(state_at(scenario, 1).materials, "hedge").alpha_cutoff, 0.9F);
}

TEST(Import, InstancesFormABlockThatFollowsItsNode) {
  TestModel model;
  model.add(
      "nodes",
      R"({"name": "trees", "mesh": $0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": $1, "ROTATION": $2, "SCALE": $3}}}})",
      {model.triangle(), model.accessor("VEC3", {0, 0, 0, 5, 0, 0}),
       model.accessor("VEC4", {0, 0, 0, 1, 0, 0, 1, 0}), model.accessor("VEC3", {1, 1, 1, 2, 2, 2})});
  model.animate(0, "translation", "STEP", {0, 2}, {0, 0, 0, 0, 0, 3});
  const auto scenario = imported(model, R"(, "fps": 1)");
  EXPECT_THAT(caster_names(world_at(scenario, 0)), ElementsAre("trees[0]", "trees[1]"));
  EXPECT_TRUE(near(corners_of(state_at(scenario, 2)),
                   {{0, 0, 3}, {1, 0, 3}, {0, 1, 3}, {5, 0, 3}, {3, 0, 3}, {5, -2, 3}}));
  const auto generation = [&](std::uint32_t frame) {
    return state_at(scenario, frame).casters.blocks.at(0).generation;
  };
  EXPECT_EQ(generation(1), generation(0));
  EXPECT_NE(generation(2), generation(1));
}

TEST(Import, PlaysAllThreeInterpolations) {
  TestModel model = lone_triangle();
  model.animate(0, "translation", "LINEAR", {0, 2}, {0, 0, 0, 8, 0, 0});
  model.animate(0, "scale", "STEP", {0, 0.5, 2}, {1, 1, 1, 3, 3, 3, 9, 9, 9});
  model.animate(0, "translation", "CUBICSPLINE", {0, 2},
                {9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 4, 8, 0, 0, 9, 9, 9});
  // The second key is the long way round: -q for a third of a turn about z.
  model.animate(0, "rotation", "LINEAR", {0, 2}, {0, 0, 0, 1, 0, 0, -0.8660254, -0.5});
  const auto tip = [&](const std::string& table, std::uint32_t frame) {
    return Points{corners_of(state_at(imported(model, R"(, "fps": 2)" + table), frame))[1]};
  };
  EXPECT_TRUE(near(tip("", 1), {{3, 0, 0}}));
  EXPECT_TRUE(near(tip("", 7), {{9, 0, 0}})) << "it holds after the end";
  EXPECT_TRUE(near(tip(R"(, "loop": true)", 5), {{3, 0, 0}}));
  EXPECT_TRUE(near(tip(R"(, "animation": 1)", 3), {{3, 0, 0}}));
  EXPECT_TRUE(near(tip(R"(, "animation": "animation_2")", 1), {{2.25, 1.125, -0.375}}));
  EXPECT_TRUE(near(tip(R"(, "animation": 3)", 1), {{0.866, 0.5, 0}}));
  EXPECT_TRUE(near(tip(R"(, "animation": false)", 1), {{1, 0, 0}}));
  EXPECT_EQ(imported(model)->frames, 62U);
  EXPECT_TRUE(imported(model)->scripted);
  EXPECT_THAT(refusal_of([&] { imported(model, R"(, "animation": "walk")"); }),
              HasSubstr("import.animation: unknown animation"));
  EXPECT_THAT(refusal_of([&] { imported(model, R"(, "animation": 4)"); }),
              HasSubstr("import.animation: the index 4 is out of range"));
}

TEST(Import, SkinsFollowTheirJoints) {
  TestModel model = skinned_triangle();
  model.animate(2, "translation", "LINEAR", {0, 1}, {0, 1, 0, 0, 1, 4});
  const auto scenario = imported(model, R"(, "fps": 2)");
  EXPECT_TRUE(near(corners_of(state_at(scenario, 0)), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  EXPECT_TRUE(near(corners_of(state_at(scenario, 1)), {{0, 0, 0}, {1, 0, 1}, {0, 1, 2}}));
  const auto mesh = [&](std::uint32_t frame) { return named(state_at(scenario, frame).meshes, "mesh_0"); };
  EXPECT_EQ(mesh(2).bounds.max[2], 4);
  EXPECT_NE(mesh(2).generation, mesh(1).generation);
  EXPECT_EQ(mesh(3).generation, mesh(2).generation);
  const std::string patch =
      one_step(R"("objects": {"bone": {"position": [0, 3, 0]}, "skin": {"position": [0, 0, 1]}})");
  EXPECT_TRUE(near(corners_of(state_at(imported(model, "", patch), 9)), {{0, 0, 1}, {1, 1, 1}, {0, 3, 1}}));
}

TEST(Import, EachNodeMorphsByItsOwnWeights) {
  TestModel model;
  const int mesh = model.triangle("", R"("targets": [{"POSITION": $0}, {"POSITION": $1}])",
                                  {model.accessor("VEC3", {0, 0, 2, 0, 0, 0, 0, 0, 0}),
                                   model.accessor("VEC3", {0, 0, 0, 4, 0, 0, 0, 0, 0})});
  model.add("nodes", R"({"mesh": $0})", {mesh});
  model.add("nodes", R"({"mesh": $0, "weights": [0.5, 0]})", {mesh});
  model.animate(0, "weights", "LINEAR", {0, 2}, {0, 0, 1, 0.5});
  EXPECT_TRUE(near(corners_of(state_at(imported(model, R"(, "fps": 1)"), 1)),
                   {{0, 0, 1}, {2, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}}));
  const std::string patch = one_step(R"("meshes": {"mesh_0": {"positions": [7, 0, 0, 1, 0, 0, 0, 1, 0]}})");
  EXPECT_EQ(corners_of(state_at(imported(model, "", patch), 5))[0], glm::vec3(7, 0, 0));
}

TEST(Import, LightsAndTheCameraFollowTheirNodes) {
  TestModel model = lone_triangle();
  model.set("extensions",
            R"({"KHR_lights_punctual": {"lights": [{"type": "point", "range": 3, "intensity": 54000},
      {"name": "torch", "type": "spot", "spot": {"outerConeAngle": 1.57}}, {"type": "directional"}]}})");
  for (const int light : {0, 1, 2, 2})
    model.add(
        "nodes",
        R"({"name": "bulb", "translation": [0, 0, 4], "extensions": {"KHR_lights_punctual": {"light": $0}}})",
        {light});
  model.add("cameras",
            R"({"type": "perspective", "perspective": {"yfov": 0.5235988, "aspectRatio": 1, "znear": 0.1}})");
  model.add("nodes", R"({"name": "eye", "camera": 0, "translation": [0, 0, 8]})");
  model.animate(2, "translation", "LINEAR", {0, 1}, {0, 0, 4, 0, 0, 40});
  const auto scenario = imported(
      model, R"(, "fps": 2)",
      one_step(
          R"("lights": {"bulb": {"position": [1, 1, 1]}}, "objects": {"eye": {"position": [0, 2, 8]}})"));
  const WorldState state = state_at(scenario, 1);
  ASSERT_EQ(state.lights.size(), 2U);
  const LightState& torch = named(state.lights, "torch");
  EXPECT_TRUE(near({torch.position, torch.direction, named(state.lights, "bulb").position},
                   {{0, 0, 22}, {0, 0, -1}, {1, 1, 1}}));
  EXPECT_EQ(std::tuple(torch.outer_angle, state.lights[0].range), std::tuple(85.0F, 3.0F));
  EXPECT_NEAR(torch.range, 50, 1);
  EXPECT_TRUE(near({state.camera->position,
                    glm::normalize(state.camera->target - state.camera->position),
                    {state.camera->fov, state.camera->width, 0}},
                   {{0, 2, 8}, {0, 0, -1}, {30, 360, 0}}));
  EXPECT_THAT(scenario->notes,
              ElementsAre(HasSubstr("directional"), HasSubstr("version 1"), HasSubstr("without a range"),
                          HasSubstr("clamped"), HasSubstr("intensities")));
}

TEST(Import, AModelWithoutLightsGetsSomeThatReachIt) {
  for (const char* table : {"", R"(, "scale": [0.001, 0.001, 0.001])",
                            R"(, "scale": [900, 900, 900], "position": [1e4, 0, 0])"}) {
    const WorldState state =
        state_at(imported(mirrored_arm(), table, R"(, "lights": {"spot_0": {"color": [1, 0, 0]}})"), 0);
    EXPECT_EQ(state.lights.size(), 3U);
    EXPECT_TRUE(state.camera);
    for (const LightState& light : state.lights) {
      for (const glm::vec3& corner : corners_of(state))
        EXPECT_THAT(glm::distance(corner, light.position),
                    testing::AllOf(testing::Gt(0.05), testing::Lt(light.range)));
    }
  }
  EXPECT_EQ(state_at(imported(mirrored_arm(), "",
                              R"(, "lights": {"own": {"type": "point", "position": [0, 0, 0], "range": 1}})"),
                     0)
                .lights.size(),
            1U);
}

TEST(Import, RefusesWhatCannotBePlayed) {
  TestModel endless = lone_triangle();
  endless.animate(0, "scale", "STEP", {1e9}, {1, 1, 1});
  EXPECT_THAT(refusal_of([&] { imported(endless); }), HasSubstr("past the limit of 1000000 frames"));
  TestModel vast = lone_triangle();
  vast.add("nodes", R"({"children": [0], "scale": [1e30, 1e30, 1e30]})");
  EXPECT_THAT(refusal_of([&] { imported(vast, R"(, "scale": [1e30, 1, 1])"); }),
              HasSubstr("carry it past the limit"));
}

TEST(Import, PublicModelsHaveTheirListedTriangles) {
  if (public_models().empty()) GTEST_SKIP() << "the public glTF models are absent";
  for (const PublicModel& model : public_models()) {
    const auto scenario = load_scenario(model.file);
    EXPECT_EQ(triangle_count(state_at(scenario, 0)), model.triangles) << model.file;
    EXPECT_EQ(scenario->scripted, model.has("anim-")) << model.file;
  }
}

}  // namespace
}  // namespace shadowbench
