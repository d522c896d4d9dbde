#include "engine/commands/engine_selftest.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/playing/probe.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "scene/load.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view FIELD_SCENE = R"({"atlas": {"point_size": 128, "spot_size": 128},
  "meshes": {"flag": {"positions": [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1], "indices": [0, 1, 2, 0, 2, 3],
                      "uvs": [0, 0, 0, 1.9, 1.9, 1.9, 1.9, 0]}},
  "textures": {"ramp": {"size": [32, 4], "pattern": "gradient"}},
  "materials": {"cloth": {}, "net": {"alpha_mode": "mask", "albedo_tex": "ramp"}},
  "objects": {"flag": {"mesh": "flag", "material": "cloth", "position": [0.2, 2, 0.1]}},
  "lights": {"lamp": {"type": "point", "position": [0, 5, 0], "range": 12}}})";

/// An edit that must change the shadows. Both parts are patches on FIELD_SCENE.
struct FieldEdit {
  std::string_view name;
  std::string_view before;
  std::string_view edit;
};

constexpr std::string_view WITH_NET = R"({"objects": {"flag": {"material": "net"}}})";
constexpr std::string_view FOLDED_FLAG =
    R"({"meshes": {"flag": {"positions": [-1, 0, -1, -1, 0, 1, 0, 0, 0.2, 1, 0, -1]}}})";

constexpr std::array<FieldEdit, 24> FIELD_EDITS = {{
    {"matrix", "{}", R"({"objects": {"flag": {"position": [1, 2, 0]}}})"},
    {"adding", "{}", R"({"objects": {"box": {"mesh": "box", "position": [2, 3, 0]}}})"},
    {"removing", "{}", R"({"objects": {"flag": null}})"},
    {"mesh", "{}", R"({"objects": {"flag": {"mesh": "box"}}})"},
    {"positions", "{}", FOLDED_FLAG},
    {"a light's position", "{}", R"({"lights": {"lamp": {"position": [1, 5, 0]}}})"},
    {"shadows", "{}", R"({"lights": {"lamp": {"shadows": false}}})"},
    {"spots", R"({"lights": {"lamp": {"type": "spot", "outer_angle": 25}}})",
     R"({"lights": {"lamp": {"direction": [0.5, -1, 0]}}})"},
    {"blocks", R"({"blocks": {"heap": {"mesh": "box", "instances": [{"position": [2, 3, 0]}]}}})",
     R"({"blocks": {"heap": {"instances": [{"position": [-2, 3, 0]}]}}})"},
    {"visible", "{}", R"({"objects": {"flag": {"visible": false}}})"},
    {"casts", "{}", R"({"objects": {"flag": {"casts": false}}})"},
    {"layers", R"({"lights": {"lamp": {"caster_mask": 1}}})", R"({"objects": {"flag": {"layers": 2}}})"},
    {"material", "{}", WITH_NET},
    {"alpha_cutoff", WITH_NET, R"({"materials": {"net": {"alpha_cutoff": 0.8}}})"},
    {"albedo", WITH_NET, R"({"materials": {"net": {"albedo": [1, 1, 1, 0.6]}}})"},
    {"pixels", WITH_NET, R"({"textures": {"ramp": {"pattern": "checker"}}})"},
    {"alphas", WITH_NET, R"({"meshes": {"flag": {"alphas": [0.2, 0.2, 1, 0.2]}}})"},
    {"wrap", WITH_NET, R"({"textures": {"ramp": {"wrap": "clamp"}}})"},
    {"uv_offset", WITH_NET, R"({"materials": {"net": {"uv_offset": [0.3, 0]}}})"},
    {"uv_scale", WITH_NET, R"({"materials": {"net": {"uv_scale": [0.6, 1]}}})"},
    {"uv_rotation", WITH_NET, R"({"materials": {"net": {"uv_rotation": 60}}})"},
    {"cull", R"({"materials": {"cloth": {"cull": "back"}}})",
     R"({"materials": {"cloth": {"cull": "front"}}})"},
    {"displace", "{}", R"({"materials": {"cloth": {"displace": [1, 0, 0]}}})"},
    {"in_place", R"({"meshes": {"flag": {"in_place": true}}})", FOLDED_FLAG},
}};

AdapterCheck check_field(Engine& engine, const FieldEdit& field) {
  auto scene = nlohmann::ordered_json::parse(FIELD_SCENE);
  scene.merge_patch(nlohmann::ordered_json::parse(field.before));
  scene["frames"] = 2;
  scene["steps"].push_back({{"frame", 1}, {"patch", nlohmann::ordered_json::parse(field.edit)}});
  const std::shared_ptr<const Scenario> scenario = parse_scenario(scene.dump(), "selftest.json");

  AdapterCheck check{.name = fmt::format("edit: {}", field.name)};
  if (const auto lacks = unmet_needs(scenario_needs(scenario), engine.info()); !lacks.empty()) {
    check.skipped = fmt::format("it does not declare {}", fmt::join(lacks, ", "));
    return check;
  }
  const EnginePlay played = engine.play(scenario, {.most_views = 1});
  if (played.error) throw PolicyError(*played.error);
  if (played.frames.empty() || !played.frames.back().shown) {
    check.problem = "changes no shadow, even in an invalidated stage";
  } else if (const auto& fault = played.frames.back().fault; fault && fault->survives_invalidation) {
    check.problem = fault->cause + ": the edit or \"invalidate\" is not carried out";
  }
  return check;
}

std::string unknown_fields(const EngineInfo& engine) {
  std::vector<std::string_view> known;
  for (const EngineField& field : engine_fields()) known.push_back(field.name);
  for (const std::string& field : engine.fields) {
    if (std::ranges::count(known, field) == 0)
      return fmt::format("declares the unknown field {}; {}", in_quotes(field), suggestion(field, known));
  }
  return "";
}

void ask_probe(Probe& probe, std::vector<AdapterCheck>& checks) {
  const std::string uncounted = probe.counts_draws() ? "" : "it does not count draws";
  checks.push_back({"receivers", probe.misplaced_receivers()});
  checks.push_back({"a shadow", probe.misplaced_shadow()});
  checks.push_back({"steady pictures", probe.unsteady_pictures()});
  checks.push_back({"separate stages", probe.leaking_stages()});
  checks.push_back({"invalidate", probe.dead_invalidate(), uncounted});
  checks.push_back({"only changed fields", probe.needless_setters(), uncounted});
}

}  // namespace

AdapterSelftestResult test_adapter(Engine& engine) {
  AdapterSelftestResult result{.environment = current_environment(engine.graphics()),
                               .engine = engine.info()};
  result.checks.push_back({"hello", unknown_fields(engine.info())});
  try {
    Probe probe(engine.adapter());
    ask_probe(probe, result.checks);
    if (!result.passed()) {
      result.checks.push_back({"edits", "", "they need the checks above to pass"});
      return result;
    }
    for (const FieldEdit& field : FIELD_EDITS) result.checks.push_back(check_field(engine, field));
  } catch (const PolicyError& error) {
    result.checks.push_back({"answers", error.what()});
  }
  return result;
}

}  // namespace shadowbench
