#include "engine/exchange/engine_scene.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "io/files.hpp"

namespace shadowbench {
namespace {

std::shared_ptr<const std::string> shared_text(std::string text) {
  return std::make_shared<const std::string>(std::move(text));
}

/// For a vector, a matrix, or a run of either.
template <class Value>
std::string floats_text(const Value* first, std::size_t count = 1) {
  return json_numbers({reinterpret_cast<const float*>(first), count * sizeof(Value) / sizeof(float)});
}

template <class Value>
std::string array_text(const SharedArray<Value>& values) {
  return values ? floats_text(values->data(), values->size()) : "null";
}

/// The default material has no name in a scenario.
std::string material_key(const WorldState& state, std::uint32_t slot) {
  return slot == 0 ? "(default)" : state.materials[slot].name;
}

std::string mesh_text(const MeshSlot& mesh) {
  return fmt::format(R"({{"positions":{},"indices":[{}],"uvs":{},"alphas":{},"in_place":{}}})",
                     array_text(mesh.positions), fmt::join(*mesh.indices, ","), array_text(mesh.uvs),
                     array_text(mesh.alphas), mesh.in_place);
}

std::string material_text(const MaterialSlot& material, const TextureSlot* texture) {
  return fmt::format(
      R"({{"albedo":{},"albedo_tex":{},"alpha_mode":"{}","alpha_cutoff":{},"uv_offset":{},"uv_scale":{},)"
      R"("uv_rotation":{},"cull":"{}","displace":{}}})",
      floats_text(&material.albedo), texture != nullptr ? json_string(texture->name) : "null",
      shadow_cache::is_cutout(material.alpha_mode) ? "mask" : "opaque", material.alpha_cutoff,
      floats_text(&material.uv_offset), floats_text(&material.uv_scale), material.uv_rotation,
      CULL_NAMES.at(static_cast<std::size_t>(material.cull)), floats_text(&material.displace));
}

/// What a live texture shows on a frame.
ColorImage live_pixels(ColorImage pixels, std::uint32_t frame) {
  const std::uint32_t stripe = std::max(1U, pixels.width / 4);
  for (std::uint32_t y = 0; y < pixels.height; ++y) {
    for (std::uint32_t x = 0; x < pixels.width; ++x) {
      if ((x + y + frame) / stripe % 2 == 1) pixels.at(x, y).a = 0;
    }
  }
  return pixels;
}

template <class Entry>
void take_due_changes(ChangeCursor<Entry>& changes, std::uint32_t frame,
                      std::map<std::uint32_t, const Entry*>& entries) {
  while (const auto* change = changes.take(frame)) {
    entries[change->index] = change->entry;
    if (change->entry == nullptr) entries.erase(change->index);
  }
}

void remove_if_there(const std::filesystem::path& file) {
  std::error_code ignored;
  remove(file, ignored);
}

}  // namespace

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_numbers(std::span<const float> numbers) {
  std::string text = "[";
  for (const float number : numbers) {
    if (text.size() > 1) text += ',';
    fmt::format_to(std::back_inserter(text), "{}", std::isfinite(number) ? number + 0.0F : 0);
  }
  return text + "]";
}

EngineScene EngineScene::lights_alone() const {
  EngineScene alone;
  alone[EngineTable::lights] = (*this)[EngineTable::lights];
  return alone;
}

std::string scene_changes(const EngineScene& before, const EngineScene& after) {
  std::string text;
  for (std::size_t table = 0; table < ENGINE_TABLE_NAMES.size(); ++table) {
    std::vector<std::string> changes;
    for (const auto& [name, entry] : before.tables[table]) {
      if (!after.tables[table].contains(name)) changes.push_back(json_string(name) + ":null");
    }
    for (const auto& [name, entry] : after.tables[table]) {
      const auto old = before.tables[table].find(name);
      if (old == before.tables[table].end() || (old->second != entry && *old->second != *entry))
        changes.push_back(json_string(name) + ":" + *entry);
    }
    if (!changes.empty())
      text += fmt::format(R"(,"{}":{{{}}})", ENGINE_TABLE_NAMES[table], fmt::join(changes, ","));
  }
  return text;
}

ScenePlayer::ScenePlayer(const std::shared_ptr<const Scenario>& scenario, ScenarioNeeds needs,
                         std::filesystem::path folder, LightColors colors)
    : scenario_(scenario),
      needs_(std::move(needs)),
      folder_(std::move(folder)),
      colors_(colors),
      world_(scenario),
      object_changes_(scenario->script->objects.changes),
      block_changes_(scenario->script->blocks.changes) {}

ScenePlayer::~ScenePlayer() {
  for (const auto& [slot, texture] : textures_) remove_if_there(texture.file);
}

const EngineScene& ScenePlayer::next() {
  if (played_++ > 0) world_.advance();
  take_due_changes(object_changes_, state().frame, objects_);
  take_due_changes(block_changes_, state().frame, blocks_);
  scene_ = {};
  add_instances(state().casters, true);
  add_instances(state().non_casters, false);
  add_undrawn();
  add_assets();
  scene_[EngineTable::lights] = light_entries(true);
  return scene_;
}

EngineScene ScenePlayer::without_shadows() const {
  EngineScene plain = scene_;
  plain[EngineTable::lights] = light_entries(false);
  return plain;
}

void ScenePlayer::add_instances(const InstanceArrays& arrays, bool casts) {
  const auto drawable = [&](std::size_t slot) {
    return Drawable{.mesh = arrays.meshes[slot],
                    .material = arrays.materials[slot],
                    .layers = arrays.layers[slot],
                    .casts = casts};
  };
  const std::size_t objects = arrays.blocks.empty() ? arrays.ids.size() : arrays.blocks.front().first_slot;
  for (std::size_t slot = 0; slot < objects; ++slot) {
    const std::string name = world_.instance_name(arrays.ids[slot]);
    last_models_[name] = arrays.models[slot];
    add_drawable(EngineTable::objects, name, drawable(slot),
                 "\"matrix\":" + floats_text(&arrays.models[slot]));
  }
  const Script& script = *scenario_->script;
  for (const BlockRange& block : arrays.blocks) {
    const auto index = std::ranges::upper_bound(script.first_block_ids, arrays.ids[block.first_slot]) -
                       script.first_block_ids.begin() - 1;
    add_drawable(EngineTable::blocks, script.blocks.names[index], drawable(block.first_slot),
                 "\"matrices\":" + floats_text(&arrays.models[block.first_slot], block.size));
  }
}

/// The world's arrays leave out what is hidden, which an engine must be told to hide and not to remove.
void ScenePlayer::add_undrawn() {
  const Script& script = *scenario_->script;
  for (const auto& [index, object] : objects_) {
    const std::string& name = script.objects.names[index];
    const bool churned_away = object->visible && !script.churn.groups.empty();
    if (!object->has_mesh || churned_away || scene_[EngineTable::objects].contains(name)) continue;
    if (object->link && !last_models_.contains(name)) continue;
    const glm::mat4 model =
        object->link ? last_models_[name]
                     : model_matrix(object->motion ? moved(object->transform, *object->motion, state().frame)
                                                   : object->transform);
    Drawable hidden = *object;
    hidden.visible = false;
    add_drawable(EngineTable::objects, name, hidden, "\"matrix\":" + floats_text(&model));
  }
  for (const auto& [index, block] : blocks_) {
    const std::string& name = script.blocks.names[index];
    if (scene_[EngineTable::blocks].contains(name)) continue;
    Drawable undrawn = *block;
    undrawn.visible = block->visible && block->instances->empty();
    add_drawable(EngineTable::blocks, name, undrawn, "\"matrices\":" + array_text(block->instances));
  }
}

void ScenePlayer::add_drawable(EngineTable table, const std::string& name, const Drawable& entry,
                               const std::string& placement) {
  const std::string& mesh = state().meshes[entry.mesh].name;
  if (meshes_[entry.mesh].name != mesh) meshes_[entry.mesh] = {.name = mesh};
  const std::string& material = materials_[entry.material] = material_key(state(), entry.material);
  scene_[table][name] = shared_text(
      fmt::format(R"({{"mesh":{},"material":{},{},"visible":{},"casts":{},"layers":{}}})", json_string(mesh),
                  json_string(material), placement, entry.visible, entry.casts, entry.layers));
}

void ScenePlayer::add_assets() {
  std::erase_if(meshes_,
                [&](const auto& sent) { return state().meshes[sent.first].name != sent.second.name; });
  for (auto& [slot, sent] : meshes_) {
    const MeshSlot& mesh = state().meshes[slot];
    const std::array generations = {mesh.generation, mesh.uv_generation, mesh.in_place ? 1U : 0U};
    if (std::exchange(sent.generations, generations) != generations || !sent.text)
      sent.text = shared_text(mesh_text(mesh));
    scene_[EngineTable::meshes][sent.name] = sent.text;
  }
  std::erase_if(materials_,
                [&](const auto& sent) { return material_key(state(), sent.first) != sent.second; });
  for (const auto& [slot, name] : materials_) {
    const MaterialSlot& material = state().materials[slot];
    const std::int32_t sampled = shadow_cache::sampled_texture(material.albedo_tex, material.features);
    const TextureSlot* texture = sampled != shadow_cache::NO_TEXTURE ? &state().textures[sampled] : nullptr;
    if (texture != nullptr) textures_[sampled].name = texture->name;
    scene_[EngineTable::materials][name] = shared_text(material_text(material, texture));
  }
  for (auto& [slot, sent] : textures_) {
    if (state().textures[slot].name == sent.name) add_texture(state().textures[slot], sent);
  }
}

void ScenePlayer::add_texture(const TextureSlot& texture, SentAsset& sent) {
  constexpr std::array WRAP_WORDS = {"repeat", "clamp", "mirror"};
  if (std::exchange(sent.generations[0], texture.generation) != texture.generation || !sent.text) {
    const ColorImage pixels = texture.live ? live_pixels(*texture.pixels, state().frame) : *texture.pixels;
    const std::string_view bytes(reinterpret_cast<const char*>(pixels.pixels.data()),
                                 pixels.pixels.size() * sizeof(Rgba));
    // Named for its pixels, so that a new wrap mode does not look like an upload.
    const std::filesystem::path file =
        folder_ / fmt::format("{:x}-{:x}.rgba", stable_hash(texture.name), stable_hash(bytes));
    if (file != sent.file) {
      remove_if_there(std::exchange(sent.file, file));
      write_file(file, bytes);
    }
    sent.text = shared_text(fmt::format(R"({{"file":{},"size":[{},{}],"wrap":"{}","filter":"{}"}})",
                                        json_string(file.string()), pixels.width, pixels.height,
                                        WRAP_WORDS.at(static_cast<std::size_t>(texture.wrap_u)),
                                        texture.nearest ? "nearest" : "linear"));
  }
  scene_[EngineTable::textures][sent.name] = sent.text;
}

EngineScene::Entries ScenePlayer::light_entries(bool shadows) const {
  EngineScene::Entries entries;
  // Few enough lights share a channel for their sum to stay below white.
  const float brightness = 0.8F / std::clamp(static_cast<float>(needs_.lights) - 2, 1.0F, 4.0F);
  for (const LightState& light : state().lights) {
    glm::vec3 color(colors_ == LightColors::white ? brightness : 0);
    color[static_cast<int>(light_channel(light.id))] = brightness;
    const char* type = light.kind == LightKind::spot ? "spot" : "point";
    // With the type in its name, a light that changes type is removed and added, as engines need.
    entries[fmt::format("{} {}", type, light.name)] = shared_text(fmt::format(
        R"({{"type":"{}","position":{},"direction":{},"range":{},"outer_angle":{},"color":{},"shadows":{},)"
        R"("caster_mask":{}}})",
        type, floats_text(&light.position), floats_text(&light.direction), light.range, light.outer_angle,
        floats_text(&color), light.has_map() && shadows, light.caster_mask));
  }
  return entries;
}

}  // namespace shadowbench
