// The published JSON Schema against the loader.
#include <set>

#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"
#include "scene/material_columns.hpp"
#include "scene/test_scenes.hpp"
#include "testing/folders.hpp"

namespace shadowbench {
namespace {

using nlohmann::json;

/// Between them, these use every key of the format, once example() has filled in the material.
constexpr std::array EXAMPLES = {
    R"({"$schema": "x", "version": 1, "frames": 3, "golden": [0], "max_objects": 5, "lights": {},
        "atlas": {"point_rows": 1, "spot_rows": 1, "point_size": 8, "spot_size": 8},
        "camera": {"position": [0, 1, 5], "target": [0, 0, 0], "fov": 40, "size": [4, 4], "ambient": 0.1}})",
    R"({"generate": {"preset": "forest", "meshes": 2, "point_lights": 1, "spot_lights": 1, "movers": 0, "moving_lights": 0, "cutouts": 0, "blocks": 0, "cookies": 0, "size": 8, "seed": 2, "frames": 3}})",
    R"({"generate": {"meshes": 2, "churn": 1, "deforming": 1, "stride": 80}})",
    R"({"generate": {"meshes": 1, "point_lights": 0, "suns": 1, "cascades": 2, "sun_speed": 0.5, "camera_speed": 0.5}})",
    R"({"camera": {"position": [0, 1, 5], "target": [0, 0, 0], "cull_lights": true, "motion": {"velocity": [1, 0, 0]}},
        "objects": {"o": {"mesh": "box", "lods": [{"mesh": "quad", "distance": 3}]}},
        "lights": {"l": {"type": "directional", "cascades": 2, "distance": 9, "size": 8, "direction_step": 1, "depth_bias": 0.1}}})",
    R"({"generate": {"meshes": 1, "size": 8, "cull_lights": true, "atlas": "packed", "atlas_size": 64, "auto_sizes": true}})",
    R"({"lights": {}, "budget": {"max_age": 1, "faces": 1, "draws": 1}, "atlas": {"packed": {"size": 64, "patience": 2, "auto_sizes": true, "mirrored": true}}})",
    R"({"import": {"file": "m.glb", "position": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1], "animation": 0, "fps": 24, "loop": true}})",
    R"({"import": {"file": "m.glb", "version": 2, "animation": [0]}})",
    R"({"lights": {}, "meshes": {"m": {"positions": [0, 0, 0], "indices": [0, 0, 0], "uvs": [0, 0], "alphas": [1], "in_place": true}},
        "objects": {"o": {"mesh": "m", "material": null, "position": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1], "visible": true, "casts": true, "layers": 1,
                          "motion": {"orbit": 1, "swing": [0, 0, 0], "spin": [0, 0, 0], "period": 2, "phase": 0}}},
        "blocks": {"b": {"mesh": "m", "anonymous": true, "visible": true, "casts": true, "layers": 1, "instances": [{"position": [0, 0, 0]}]}}})",
    R"({"lights": {}, "textures": {"t": {"size": [1, 1], "rgba": [0, 0, 0, 0], "file": null, "wrap": "clamp", "filter": "nearest", "live": true},
                                   "p": {"size": [1, 1], "pattern": {"type": "dots", "count": 1, "seed": 1, "color": [0, 0, 0, 0], "background": [0, 0, 0, 0]}}},
        "materials": {"m": {"albedo_tex": "t", "alpha_mode": "mask", "roughness": 0, "cull": "back", "displace": [0, 1, 0]}}})",
    R"({"textures": {"t": {"size": [1, 1], "pattern": "noise"}},
        "lights": {"l": {"type": "spot", "position": [0, 0, 0], "range": 1, "direction": [1, 1, 0], "outer_angle": 20, "inner_angle": 0, "color": [1, 1, 1], "intensity": 1,
                         "shadows": true, "row": 0, "caster_mask": 1, "cookie": {"texture": "t", "layer": 0, "gain": 1, "tint": [1, 1, 1]}, "cookie_layer": 0, "motion": {}}}})",
    R"({"textures": {"t": {"size": [1, 1], "live": true}}, "lights": {"l": {"type": "spot", "position": [0, 0, 0], "range": 1}},
        "steps": [{"frame": 0, "lose_atlas": true, "patch": {"atlas": {}}, "expect": {"changes": true, "redrawn": {"scene": ["l"]}, "cookies": {"0": {"state": "queued", "filled": false, "reason": ""}}},
                   "cookies": [{"call": "configure", "resolution": 1, "layers": 1}, {"call": "bake", "layer": 0, "color": [0, 0, 0]}, {"call": "fill", "texture": "t", "layer": 0},
                               {"call": "project", "light": "l", "texture": "t", "layer": 0, "gain": 1}, {"call": "clear", "light": "l"}]}]})"};

json read_json(const std::filesystem::path& file) {
  return json::parse(read_file(file, MAX_JSON_BYTES), nullptr, true, /*ignore_comments=*/true);
}

json example(const char* text) {
  json scenario = json::parse(text);
  if (!scenario.contains("materials")) return scenario;
  shadow_cache::for_each_material_field(
      [&](const char* name, auto, auto fallback) { scenario["materials"]["m"].emplace(name, fallback); });
  return scenario;
}

/// Calls `visit` with the place of every value, though of only the first of a list of numbers.
template <class Visitor>
void walk_json(const json& value, const json::json_pointer& place, const Visitor& visit) {
  visit(place);
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    walk_json(item.value(), place / item.key(), visit);
    if (value.is_array() && item.value().is_number()) return;
  }
}

class ScenarioSchema : public testing::Test {
 protected:
  ScenarioSchema() {
    valijson::SchemaParser().populateSchema(valijson::adapters::NlohmannJsonAdapter(text), schema);
    TestModel model;
    model.animate(model.add("nodes", "{}"), "scale", "STEP", {0}, {1, 1, 1});
    folder.write("m.glb", model.glb());
  }

  bool schema_accepts(const json& scenario) {
    return validator.validate(schema, valijson::adapters::NlohmannJsonAdapter(scenario), nullptr);
  }

  [[nodiscard]] std::string loader_verdict(const json& scenario) const {
    return refusal_of([&] { parse_scenario(scenario.dump(), folder / "s.json"); });
  }

  /// The loader alone can judge names, lengths in groups and how fields bear on each other. On all else the
  /// two must agree.
  void expect_agreement(const json& scenario, const std::string& edit) {
    constexpr std::array SHAPE_FAULTS = {"unknown key",   "unknown value", ": expected ",
                                         "the least is",  "the most is",   "more than the limit",
                                         "not a multiple"};
    const std::string verdict = loader_verdict(scenario);
    if (verdict == "accepted") {
      EXPECT_TRUE(schema_accepts(scenario)) << edit;
    } else if (verdict.find("groups of") == std::string::npos &&
               std::ranges::any_of(SHAPE_FAULTS, [&](const char* fault) {
                 return verdict.find(fault) != std::string::npos;
               })) {
      EXPECT_FALSE(schema_accepts(scenario)) << edit << ": " << verdict;
    }
  }

  const json text = read_json(source_folder() / "docs/scenario.schema.json");
  valijson::Schema schema;
  valijson::Validator validator;
  ScratchFolder folder;
};

TEST_F(ScenarioSchema, AgreesWithTheLoaderOnEveryField) {
  const json probes = json::parse(
      R"([null, true, "text", [], {}, {"typo": 1}, [1, 1, 1], -2, -1, 0, 0.005, 0.5, 2, 86, 180, 256, 257, 4097, 8193, 4294967296, 1e31])");
  for (const char* source : EXAMPLES) {
    const json whole = example(source);
    keep_fuzz_seed("scenario", whole.dump());
    ASSERT_EQ(loader_verdict(whole), "accepted");
    walk_json(whole, json::json_pointer(), [&](const json::json_pointer& place) {
      json edited = whole;
      for (const json& probe : probes) {
        if (probe.is_number() && probe != 2 && !whole[place].is_number()) continue;
        edited[place] = probe;
        expect_agreement(edited, fmt::format("{} = {}", place.to_string(), probe.dump()));
      }
    });
  }
}

TEST_F(ScenarioSchema, OffersOnlyKeysThatTheExamplesUse) {
  std::set<std::string> used;
  for (const char* source : EXAMPLES) {
    walk_json(example(source), json::json_pointer("/root"),
              [&](const json::json_pointer& place) { used.insert(place.back()); });
  }
  walk_json(text, json::json_pointer("/root/schema"), [&](const json::json_pointer& place) {
    EXPECT_TRUE(place.parent_pointer().back() != "properties" || used.contains(place.back()))
        << place.to_string();
  });
}

TEST_F(ScenarioSchema, AndTheLoaderGiveAMaterialTheLibrarysDefaults) {
  const json& properties = text.at("/definitions/materials/additionalProperties/properties"_json_pointer);
  const std::array<MaterialSlot, 1> blank;
  const shadow_cache::Materials loaded = material_columns<MaterialSlot>(blank);
  shadow_cache::for_each_material_field([&](const char* name, auto member, auto fallback) {
    EXPECT_EQ(member(loaded)[0], fallback) << name;
    EXPECT_EQ(properties.at(name).value("default", json(fallback)), json(fallback)) << name;
  });
}

TEST_F(ScenarioSchema, AcceptsTheShippedScenarios) {
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "scenes")) {
    if (entry.path().extension() != ".json") continue;
    keep_fuzz_seed("scenario", read_file(entry.path(), MAX_JSON_BYTES));
    EXPECT_TRUE(schema_accepts(read_json(entry.path()))) << entry.path();
    ++files;
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace shadowbench
