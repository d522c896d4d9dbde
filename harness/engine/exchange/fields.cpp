#include "engine/exchange/fields.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "scene/script.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

void note_surface_needs(const WorldState& state, const MeshSlot& mesh, const MaterialSlot& material,
                        ScenarioNeeds& needs) {
  std::set<std::string_view>& fields = needs.fields;
  if (mesh.in_place) fields.insert("in_place");
  if (material.cull != Cull::none) fields.insert("cull");
  if (material.displace != glm::vec3(0)) fields.insert("displace");
  needs.max_displace =
      std::max(needs.max_displace, static_cast<float>(glm::length(glm::dvec3(material.displace))));
  if (!shadow_cache::is_cutout(material.alpha_mode)) return;
  fields.insert("cutouts");
  if (mesh.alphas) fields.insert("alphas");
  const std::int32_t texture = shadow_cache::sampled_texture(material.albedo_tex, material.features);
  if (texture == shadow_cache::NO_TEXTURE) return;
  if (state.textures[texture].wrap_u != Wrap::repeat) fields.insert("wrap");
  if (state.textures[texture].nearest) fields.insert("filter");
  if (state.textures[texture].wrap_u != state.textures[texture].wrap_v)
    fields.insert("a wrap mode for each axis");
  if (material.uv_offset != glm::vec2(0)) fields.insert("uv_offset");
  if (material.uv_scale != glm::vec2(1)) fields.insert("uv_scale");
  if (material.uv_rotation != 0) fields.insert("uv_rotation");
}

void note_frame_needs(const WorldState& state, ScenarioNeeds& needs) {
  const InstanceArrays& casters = state.casters;
  needs.lights = std::max(needs.lights, state.lights.size());
  needs.map_size = std::max({needs.map_size, state.atlas.point_rows > 0 ? state.atlas.point_size : 0,
                             state.atlas.spot_rows > 0 ? state.atlas.spot_size : 0});
  if (!state.cookie_calls.empty()) needs.fields.insert("cookies");
  if (state.camera && state.camera->cull_lights) needs.fields.insert("cull_lights");
  if (state.packing) needs.fields.insert("packed atlases");
  const std::set<std::uint32_t> layers(casters.layers.begin(), casters.layers.end());
  for (const LightState& light : state.lights) {
    if (light.sun) needs.fields.insert("suns");
    if (light.depth_bias != 0) needs.fields.insert("depth_bias");
    if (light.kind == LightKind::spot) needs.fields.insert("spots");
    if (light.cookie || light.cookie_layer >= 0) needs.fields.insert("cookies");
    if (std::ranges::any_of(layers, [&](std::uint32_t bits) { return (bits & light.caster_mask) == 0; }))
      needs.fields.insert("layers");
  }
  for (std::size_t slot = 0; slot < casters.models.size(); ++slot) {
    note_surface_needs(state, state.meshes[casters.meshes[slot]], state.materials[casters.materials[slot]],
                       needs);
  }
}

}  // namespace

std::span<const EngineField> engine_fields() {
  static const std::vector<EngineField> fields = {
      {"spots", {{"lights", "type", "point"}, {"lights", "row"}}},
      {"blocks", {{"blocks"}}},
      {"visible", {{"objects", "visible"}, {"blocks", "visible"}}},
      {"casts", {{"objects", "casts"}, {"blocks", "casts"}}},
      {"layers", {{"objects", "layers"}, {"blocks", "layers"}, {"lights", "caster_mask"}}},
      {"cutouts", {{"materials", "alpha_mode"}}},
      {"alphas", {{"meshes", "alphas"}}},
      {"wrap", {{"textures", "wrap"}}},
      {"filter", {{"textures", "filter"}}},
      {"uv_offset", {{"materials", "uv_offset"}}},
      {"uv_scale", {{"materials", "uv_scale"}}},
      {"uv_rotation", {{"materials", "uv_rotation"}}},
      {"cull", {{"materials", "cull"}}},
      {"displace", {{"materials", "displace"}}},
      {"in_place", {{"meshes", "in_place"}}},
  };
  return fields;
}

std::vector<EngineField::Place> undeclared_places(const EngineInfo& engine) {
  std::vector<EngineField::Place> places = {
      {"atlas", "point_size"}, {"atlas", "spot_size"}, {"lights", "depth_bias"}};
  for (const EngineField& field : engine_fields()) {
    if (std::ranges::count(engine.fields, field.name) == 0)
      places.insert(places.end(), field.places.begin(), field.places.end());
  }
  return places;
}

ScenarioNeeds scenario_needs(const std::shared_ptr<const Scenario>& scenario) {
  ScenarioNeeds needs;
  const auto note_flags = [&needs](const Drawable& entry) {
    if (!entry.visible) needs.fields.insert("visible");
    if (!entry.casts) needs.fields.insert("casts");
  };
  const Script& script = *scenario->script;
  std::ranges::for_each(script.objects.versions, note_flags);
  std::ranges::for_each(script.blocks.versions, note_flags);
  if (!script.blocks.versions.empty()) needs.fields.insert("blocks");
  World world(scenario);
  const shadow_cache::AtlasLayout first = world.state().atlas;
  for (; world.state().frame < scenario->frames; world.advance()) {
    const shadow_cache::AtlasLayout& atlas = world.state().atlas;
    if (atlas.point_size != first.point_size || atlas.spot_size != first.spot_size)
      needs.fields.insert("atlas resizing");
    note_frame_needs(world.state(), needs);
  }
  return needs;
}

std::vector<std::string> unmet_needs(const ScenarioNeeds& needs, const EngineInfo& engine) {
  std::vector<std::string> unmet;
  for (const std::string_view field : needs.fields) {
    const bool is_carried = std::ranges::count(engine_fields(), field, &EngineField::name) > 0;
    if (!is_carried || std::ranges::count(engine.fields, field) == 0) unmet.emplace_back(field);
  }
  if (engine.max_lights && needs.lights > *engine.max_lights)
    unmet.push_back(fmt::format("over {} lights", *engine.max_lights));
  return unmet;
}

void keep_to_declared_fields(StirredScene& scene, const EngineInfo& engine) {
  const std::vector<EngineField::Place> places = undeclared_places(engine);
  for (StirredStep& step : scene.steps) {
    auto members = nlohmann::ordered_json::parse("{" + step.members + "}");
    if (!members.contains("patch")) continue;
    nlohmann::ordered_json& patch = members["patch"];
    for (const EngineField::Place& place : places) {
      const std::string table(place.table);
      const std::string key(place.key);
      if (key.empty()) patch.erase(table);
      if (!patch.contains(table)) continue;
      if (table == "atlas") patch[table].erase(key);
      for (nlohmann::ordered_json& entry : patch[table]) {
        if (entry.contains(key) && entry.erase(key) > 0 && !place.plain_word.empty())
          entry[key] = place.plain_word;
      }
    }
    const std::string text = members.dump();
    step.members = text.substr(1, text.size() - 2);
  }
}

}  // namespace shadowbench
