#include "scene/load.hpp"

#include "image/color_files.hpp"
#include "scene/test_scenes.hpp"
#include "testing/folders.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string scenario_refusal(const std::string& text) {
  return refusal_of([&] { scenario_of(text); });
}

TEST(Load, DefaultsFollowTheScenario) {
  const auto bare = scenario_of(R"({"lights": {}})");
  EXPECT_EQ(bare->name, "s");
  EXPECT_EQ(bare->frames, 2U);
  EXPECT_FALSE(bare->scripted);

  const auto stepped = scenario_of(with_lamp(R"("golden": [6, 0, 6], "steps": [
      {"frame": 5, "patch": {"lights": {"more": {"type": "point", "position": [1, 0, 0], "range": 2}}}},
      {"frame": 1, "expect": {"changes": false, "redrawn": {"scene": ["lamp"], "precise": []}}}])"));
  EXPECT_EQ(stepped->frames, 7U);
  EXPECT_TRUE(stepped->scripted);
  EXPECT_THAT(stepped->golden_frames, ElementsAre(0, 6));
  EXPECT_EQ(stepped->steps[0].expect.changes, false);
  EXPECT_THAT(stepped->steps[0].expect.redrawn.at("scene"), ElementsAre("lamp"));
  EXPECT_THAT(stepped->steps[1].summary, HasSubstr("lights.more.type"));
  const shadow_cache::AtlasLayout atlas = state_at(stepped, 0).atlas;
  EXPECT_EQ(std::tuple(atlas.point_rows, atlas.spot_rows, atlas.point_size, atlas.spot_size),
            std::tuple(2U, 0U, 256U, 512U));
}

TEST(Load, OverridesKeepAResizeAResize) {
  const std::string text = with_lamp(
      R"("atlas": {"point_size": 64}, "golden": [0, 2], "steps": [{"frame": 1, "patch": {"atlas": {"point_size": 32}}}])");
  const auto scenario = scenario_of(text, {.size = 16, .frames = 2});
  EXPECT_EQ(scenario->frames, 2U);
  EXPECT_THAT(scenario->golden_frames, ElementsAre(0));
  EXPECT_EQ(state_at(scenario, 0).atlas.point_size, 16U);
  EXPECT_EQ(state_at(scenario, 1).atlas.point_size, 8U);
  EXPECT_NE(state_at(scenario_of(text, {.size = 1}), 1).atlas.point_size, 1U);
  EXPECT_THAT(refusal_of([&] { scenario_of(text, {.size = 0}); }), HasSubstr("--size: 0 is out of range"));
}

TEST(Load, ReadsFilesAsPeopleSaveThem) {
  const ScratchFolder folder;
  folder.write("a, b+é/leaf 1.PNG", encode_png(ColorImage(2, 1, {1, 2, 3, 4})));
  const auto scenario = load_scenario(folder.write(
      "Höhle, v2+.JSON",
      "\xEF\xBB\xBF// A comment.\r\n{\"version\": 1.0, \"frames\": 3.0, /* more */\r\n"
      R"("textures": {"t": {"file": "a, b+é\\leaf 1.PNG", "wrap": "Clamp"}}, "materials": {"m": {"alpha_mode": "MASK"}},
         "lights": {"l": {"type": "SPOT", "position": [0, 0, 0], "range": 1e1}}})"
      "\r\n"));
  const WorldState state = state_at(scenario, 0);
  EXPECT_EQ(scenario->name, "Höhle, v2+");
  EXPECT_EQ(scenario->frames, 3U);
  EXPECT_EQ(*named(state.textures, "t").pixels, ColorImage(2, 1, {1, 2, 3, 4}));
  EXPECT_EQ(named(state.textures, "t").wrap_v, Wrap::clamp);
  EXPECT_EQ(named(state.materials, "m").alpha_mode, AlphaMode::mask);
  EXPECT_EQ(state.lights[0].kind, LightKind::spot);
}

TEST(Load, RefusesBadScenesWithPlaceAndCause) {
  for (
      const auto& [members, message] : std::initializer_list<std::pair<const char*, const char*>>{
          {R"("version": 2, "novelty": 1)", "version: format version 2 is newer"},
          {R"("objcts": {})", R"(objcts: unknown key; did you mean "objects"?)"},
          {R"("frames": 2, "frames": 3)", "frames: duplicate key"},
          {R"("frames": 2.5)", "frames: expected a whole number"},
          {R"("frames": 1000001)", "frames: 1000001 is out of range"},
          {R"("golden": [2])", "golden[0]: frame 2 is out of range"},
          {R"("atlas": {"point_size": "64"})", "atlas.point_size: expected a number"},
          {R"("objects": {"a b": {"mesh": "bx"}})",
           R"(objects["a b"].mesh: unknown mesh "bx"; did you mean "box"?)"},
          {R"("objects": {"a": {}})", R"(objects.a: the key "mesh" is missing)"},
          {R"("objects": {"": {"mesh": "box"}})", R"(objects[""]: a name must have)"},
          {R"("objects": {"a": {"mesh": "box", "material": "m"}})", "objects.a.material: unknown material"},
          {R"("objects": {"a": {"mesh": "box", "position": [1, 2]}})",
           "objects.a.position: expected 3 numbers"},
          {R"("objects": {"a": {"mesh": "box", "scale": [1e39, 1, 1]}})",
           "objects.a.scale[0]: 1e+39 is out of range"},
          {R"("objects": {"a": {"mesh": "box", "layers": -1}})", "objects.a.layers: -1 is out of range"},
          {R"("materials": {"m": {"albedo_tex": "t"}})", "materials.m.albedo_tex: unknown texture"},
          {R"("meshes": {"m": {"positions": [0, 0, 0], "indices": [0, 0, 1]}})",
           "meshes.m.indices: the index 1 is past"},
          {R"("meshes": {"m": {"positions": [0, 0, 0]}})", "meshes.m.positions: 1 vertices"},
          {R"("meshes": {"m": {"positions": [0, 0, 0], "indices": [0, 0, 0], "uvs": [0, 0, 1, 1]}})",
           "meshes.m.uvs: 2 uvs for 1"},
          {R"("textures": {"t": {}})", "textures.t: a texture needs"},
          {R"("textures": {"t": {"size": [1, 1], "rgba": [1, 2, 3]}})",
           "textures.t.rgba: a size of 1 by 1 needs 4 bytes"},
          {R"("textures": {"t": {"size": [1, 1], "rgba": [1, 2, 3, 256]}})",
           "textures.t.rgba[3]: 256 is out of range"},
          {R"("textures": {"t": {"file": "absent.png"}})", "textures.t.file: absent.png: No such file"},
          {R"("generate": {"preset": "yrad"})", "generate.preset: unknown value"},
          {R"("generate": {"meshes": 3, "movers": 4})",
           "generate.movers: 4 is more than the number of meshes"},
          {R"("generate": {"meshes": 4000000000})", "generate.meshes: 4000000000 is more than the limit"},
          {R"("import": {"file": "absent.glb"})", "import.file: absent.glb: No such file"},
          {R"("steps": [{"frame": 1}, {"frame": 1}])", "steps[1].frame: steps[0] is on frame 1 too"},
          {R"("frames": 2, "steps": [{"frame": 2}])", "steps[0].frame: frame 2 is out of range"},
          {R"("steps": [{"frame": 1, "patch": {"objects": {"a": null}}}])",
           "steps[0].patch.objects.a: cannot remove the unknown object"},
          {R"("steps": [{"frame": 1, "patch": {"lights": {"lmp": {"range": 1}}}}])",
           R"(steps[0].patch.lights.lmp: unknown light "lmp"; did you mean "lamp"?)"},
          {R"("steps": [{"frame": 1, "patch": {"lights": {"lamp": {"outer_angle": 86}}}}])",
           "steps[0].patch.lights.lamp.outer_angle: 86 is out of range"},
          {R"("steps": [{"frame": 1, "patch": {"lights": {"lamp": {"direction": [0, 0, 0]}}}}])",
           "steps[0].patch.lights.lamp.direction: a direction cannot be zero"},
          {R"("steps": [{"frame": 1, "expect": {"redrawn": {"precis": []}}}])",
           "steps[0].expect.redrawn.precis: unknown policy"},
          {R"("steps": [{"frame": 1, "expect": {"redrawn": {"scene": ["sun"]}}}])",
           "steps[0].expect.redrawn.scene[0]: unknown light"},
          {R"("materials": {"m": {}}, "objects": {"a": {"mesh": "box", "material": "m"}}, "steps": [{"frame": 1, "patch": {"materials": {"m": null}}}])",
           R"(steps[0].patch: the material "m" is removed, but the object "a" still names it)"},
          {R"("textures": {"t": {"live": true}}, "steps": [{"frame": 1, "patch": {"textures": {"t": {"live": false}}}}])",
           "steps[0].patch.textures.t: a texture needs"}}) {
    EXPECT_THAT(scenario_refusal(with_lamp(members)), testing::StartsWith(std::string("s.json: ") + message));
  }
  EXPECT_THAT(scenario_refusal("{}"), HasSubstr(R"(needs "lights", "generate" or "import")"));
  EXPECT_THAT(scenario_refusal(R"({"lights": {"a": {"ty)"), HasSubstr("truncated"));
  EXPECT_THAT(refusal_of([] { load_scenario("level.FBX"); }),
              HasSubstr("level.FBX: this model format is not read"));
}

TEST(Load, RefusesTooManyInstancesBeforeBuildingAny) {
  std::string half = "0";
  for (int i = 0; i < 2'000'000; ++i) half += ",0";
  EXPECT_THAT(scenario_refusal(with_lamp(R"("blocks": {"a": {"instances": [)" + half +
                                         R"(]}, "b": {"instances": [)" + half + "]}}")),
              HasSubstr("blocks.b.instances: 4000002 instances is past the limit"));
}

TEST(Load, RefusesTooManyTexelsBeforeDrawingAny) {
  std::string steps = R"({"frame": 0})";
  for (int frame = 1; frame <= 64; ++frame)
    steps +=
        fmt::format(R"(, {{"frame": {}, "patch": {{"textures": {{"t": {{"pattern": "noise"}}}}}}}})", frame);
  // The unknown pattern would be the first error if any texture were drawn.
  EXPECT_THAT(scenario_refusal(with_lamp(
                  R"("textures": {"t": {"size": [4096, 4096], "pattern": "?"}}, "steps": [)" + steps + "]")),
              HasSubstr("steps[64].patch.textures.t: all textures together are past the limit"));

  const ScratchFolder folder;
  folder.write("vast.jpg", hollow_jpeg(8192));
  std::string textures = R"("0": {"file": "vast.jpg"})";
  for (int name = 1; name <= 16; ++name) textures += fmt::format(R"(, "{}": {{"file": "vast.jpg"}})", name);
  EXPECT_THAT(refusal_of([&] {
                load_scenario(folder.write("s.json", with_lamp(R"("textures": {)" + textures + "}")));
              }),
              HasSubstr("textures.16: all textures together are past the limit"));
}

}  // namespace
}  // namespace shadowbench
