#include "check/edit_kinds.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "scene/material_columns.hpp"
#include "scene/script.hpp"

namespace shadowbench {
namespace {

using EditKinds = std::set<std::string_view>;

template <class Entry>
bool hides_any(const Track<Entry>& track, std::uint32_t frame) {
  return std::ranges::any_of(std::ranges::equal_range(track.changes, frame, {}, &Track<Entry>::Change::frame),
                             [](const auto& change) {
                               return change.entry != nullptr &&
                                      !(change.entry->visible && change.entry->casts);
                             });
}

/// Gives whether any instance left.
bool note_instance_edits(const InstanceArrays& before, const InstanceArrays& after, EditKinds& kinds) {
  const bool same_slots = before.ids == after.ids;
  std::unordered_map<std::uint32_t, std::size_t> old_slots;
  for (std::size_t slot = 0; !same_slots && slot < before.ids.size(); ++slot)
    old_slots[before.ids[slot]] = slot;
  std::size_t stayed = 0;
  for (std::size_t slot = 0; slot < after.ids.size(); ++slot) {
    if (!same_slots && !old_slots.contains(after.ids[slot])) continue;
    const std::size_t old = same_slots ? slot : old_slots[after.ids[slot]];
    ++stayed;
    if (before.models[old] != after.models[slot]) kinds.insert("moves");
    if (before.meshes[old] != after.meshes[slot] || before.materials[old] != after.materials[slot])
      kinds.insert("swaps");
    if (before.layers[old] != after.layers[slot]) kinds.insert("layers");
  }
  if (stayed < after.ids.size()) kinds.insert("additions");
  return stayed < before.ids.size();
}

/// Whether `key` differs for an asset that both frames have.
template <class Slot>
bool any_rewritten(const std::vector<Slot>& before, const std::vector<Slot>& after, auto key) {
  for (std::size_t slot = 0; slot < std::min(before.size(), after.size()); ++slot) {
    if (key(before[slot]) != key(after[slot]) && before[slot].name == after[slot].name) return true;
  }
  return false;
}

void note_asset_edits(const WorldState& before, const WorldState& after, EditKinds& kinds) {
  const auto shape = [](const MeshSlot& mesh) { return std::tie(mesh.generation, mesh.uv_generation); };
  const auto pixels = [](const TextureSlot& texture) { return texture.generation; };
  const auto alpha = [](const MaterialSlot& material) {
    auto read = shadow_cache::shadow_material(material_columns(std::span(&material, 1)), 0);
    read.albedo = {0, 0, 0, material.albedo.a};
    return read;
  };
  if (any_rewritten(before.meshes, after.meshes, shape)) kinds.insert("vertices");
  if (any_rewritten(before.textures, after.textures, pixels) ||
      any_rewritten(before.materials, after.materials, alpha)) {
    kinds.insert("cutouts");
  }
}

}  // namespace

std::set<std::string_view> EditWatcher::next(const WorldState& state) {
  EditKinds kinds;
  if (previous_) {
    if (note_instance_edits(previous_->casters, state.casters, kinds)) {
      const bool hid = hides_any(script_.objects, state.frame) || hides_any(script_.blocks, state.frame);
      kinds.insert(hid ? "hiding" : "removal");
    }
    note_asset_edits(*previous_, state, kinds);
    const auto view = [](const LightState& light) {
      return std::tie(light.id, light.kind, light.row, light.position, light.range, light.direction,
                      light.outer_angle, light.caster_mask, light.sun, light.generation);
    };
    if (!std::ranges::equal(previous_->lights, state.lights, {}, view, view)) kinds.insert("lights");
    if (previous_->camera != state.camera && (state.sun_atlas.rows > 0 || state.rows_need_views))
      kinds.insert("camera");
    if (previous_->atlas != state.atlas) kinds.insert("atlas");
  }
  previous_ = state;
  return kinds;
}

}  // namespace shadowbench
