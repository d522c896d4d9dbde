#include "scene/loading/scene_builder.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "io/errors.hpp"
#include "scene/generating/shapes.hpp"

namespace shadowbench {
namespace {

template <class Target, class User>
[[noreturn]] void fail_dangling(const std::string& place, const EntryTable<Target>& targets,
                                std::uint32_t target, const EntryTable<User>& users, std::uint32_t user) {
  throw InputError(fmt::format("{}: the {} {} is removed, but the {} {} still names it", place,
                               targets.noun(), in_quotes(targets.name(target)), users.noun(),
                               in_quotes(users.name(user))));
}

template <class Entry, class Visit>
void for_each_mesh(const Entry& entry, const Visit& visit) {
  visit(entry.mesh);
  if constexpr (requires { entry.lods; }) {
    if (!entry.lods) return;
    for (const LevelOfDetail& lod : *entry.lods) visit(lod.mesh);
  }
}

template <class Entry>
void check_drawables(const SceneBuilder& scene, const EntryTable<Entry>& table, const std::string& place) {
  for (std::uint32_t index = 0; index < table.size(); ++index) {
    const Entry* entry = table[index];
    if (entry == nullptr) continue;
    for_each_mesh(*entry, [&](std::uint32_t mesh) {
      if (scene.meshes[mesh] == nullptr) fail_dangling(place, scene.meshes, mesh, table, index);
    });
    if (scene.materials[entry->material] == nullptr)
      fail_dangling(place, scene.materials, entry->material, table, index);
  }
}

template <class Entry>
bool removes_a_used_entry(const EntryTable<Entry>& table, const std::vector<std::int32_t>& users) {
  return std::ranges::any_of(table.removed(), [&users](std::uint32_t index) { return users[index] > 0; });
}

/// Calls `count` with -1 for each version of an entry that went, and with 1 for each that came.
template <class Entry, class Counter>
void count_edits(const EntryTable<Entry>& table, const Counter& count) {
  for (const auto& edit : table.edits()) {
    if (edit.before != nullptr) count(*edit.before, -1);
    if (edit.after != nullptr) count(*edit.after, 1);
  }
}

std::uint32_t rescaled_size(std::uint32_t size, std::uint32_t old_first, std::uint32_t new_first) {
  const std::uint32_t scaled = size * new_first / old_first;
  // A resize stays a resize, however small the override.
  const bool collapses = size != old_first && std::max(scaled, 1U) == new_first;
  return std::clamp(collapses ? new_first + 1 : scaled, 1U, scene_limits::FACE_SIZE);
}

}  // namespace

SceneBuilder::SceneBuilder() {
  for (const MeshSlot& mesh : built_in_meshes()) meshes.add(mesh.name, {mesh});
  materials.add("", {});
}

void SceneBuilder::call(CookieCall cookie_call) {
  script_->cookie_calls.push_back({frame_, std::move(cookie_call)});
}

void SceneBuilder::reserve_texels(std::uint64_t texels, const std::string& place) {
  texels_ += texels;
  if (texels_ > scene_limits::TEXELS) refuse_texels(place);
}

void refuse_texels(const std::string& place) {
  throw InputError(
      fmt::format("{}: all textures together are past the limit of {} texels", place, scene_limits::TEXELS));
}

void refuse_instances(const std::string& place, std::size_t instances) {
  throw InputError(
      fmt::format("{}: {} instances is past the limit of {}", place, instances, scene_limits::INSTANCES));
}

void SceneBuilder::commit(const std::string& place) {
  count_users();
  check_references(place);
  check_camera(place);
  script_->rows_need_views |= settings.camera && settings.camera->cull_lights;
  for (const auto& [before, after] : lights.edits()) {
    script_->rows_need_views |= frame_ > 0 && before != nullptr && after != nullptr && !after->sun &&
                                before->depth_bias != after->depth_bias;
  }
  meshes.reuse_removed();
  textures.reuse_removed();
  materials.reuse_removed();
  if (rows_may_change()) {
    for (const LightType type : {LightType::point, LightType::spot, LightType::directional})
      assign_rows(type, place);
  }
  script_->settings.push_back({frame_, settings});
  [](auto&... tables) { (tables.commit(), ...); }(meshes, textures, materials, objects, blocks, lights);
}

void SceneBuilder::count_users() {
  mesh_users_.resize(meshes.size());
  material_users_.resize(materials.size());
  texture_users_.resize(textures.size());
  const auto count_drawable = [this](const auto& entry, std::int32_t change) {
    for_each_mesh(entry, [&](std::uint32_t mesh) { mesh_users_[mesh] += change; });
    material_users_[entry.material] += change;
  };
  count_edits(objects, count_drawable);
  count_edits(blocks, count_drawable);
  count_edits(objects, [this](const ObjectEntry& object, std::int32_t change) {
    if (object.lods) objects_with_lods_ += change;
  });
  count_edits(lights, [this](const LightEntry& light, std::int32_t change) {
    if (light.sun) suns_ += change;
  });
  count_edits(materials, [this](const MaterialSlot& material, std::int32_t change) {
    if (material.albedo_tex != shadow_cache::NO_TEXTURE)
      texture_users_[static_cast<std::size_t>(material.albedo_tex)] += change;
  });
}

void SceneBuilder::check_references(const std::string& place) {
  if (removes_a_used_entry(meshes, mesh_users_) || removes_a_used_entry(materials, material_users_)) {
    check_drawables(*this, objects, place);
    check_drawables(*this, blocks, place);
  }
  if (textures.removed().empty()) return;
  if (removes_a_used_entry(textures, texture_users_)) {
    for (std::uint32_t index = 0; index < materials.size(); ++index) {
      if (materials[index] == nullptr || materials[index]->albedo_tex == shadow_cache::NO_TEXTURE) continue;
      const auto texture = static_cast<std::uint32_t>(materials[index]->albedo_tex);
      if (textures[texture] == nullptr) fail_dangling(place, textures, texture, materials, index);
    }
  }
  for (std::uint32_t index = 0; index < lights.size(); ++index) {
    if (lights[index] == nullptr || !lights[index]->cookie || textures.find(lights[index]->cookie->texture))
      continue;
    throw InputError(
        fmt::format("{}: the texture {} is removed, but the cookie of the light {} still names it", place,
                    in_quotes(lights[index]->cookie->texture), in_quotes(lights.name(index))));
  }
}

void SceneBuilder::check_camera(const std::string& place) const {
  if (suns_ > static_cast<std::int32_t>(scene_limits::SUNS)) {
    throw InputError(
        fmt::format("{}: {} directional lights is past the limit of {}", place, suns_, scene_limits::SUNS));
  }
  if (settings.camera) return;
  for (std::uint32_t index = 0; suns_ > 0 && index < lights.size(); ++index) {
    if (lights[index] == nullptr || !lights[index]->sun) continue;
    throw InputError(
        fmt::format(R"({}: the directional light {} needs a "camera", which its cascades follow)", place,
                    in_quotes(lights.name(index))));
  }
  for (std::uint32_t index = 0; objects_with_lods_ > 0 && index < objects.size(); ++index) {
    if (objects[index] == nullptr || !objects[index]->lods) continue;
    throw InputError(fmt::format(R"({}: the object {} has "lods", which need a "camera" to measure from)",
                                 place, in_quotes(objects.name(index))));
  }
}

bool SceneBuilder::rows_may_change() const {
  if (script_->settings.empty()) return true;
  const SceneSettings& last = script_->settings.back().value;
  if (last.point_rows != settings.point_rows || last.spot_rows != settings.spot_rows) return true;
  const auto claim = [](const LightEntry* light) {
    return std::tuple(light->type(), light->shadows, light->asked_row, light->own_row());
  };
  return std::ranges::any_of(lights.edits(), [&claim](const auto& edit) {
    return edit.before == nullptr || edit.after == nullptr || claim(edit.before) != claim(edit.after);
  });
}

void SceneBuilder::assign_rows(LightType type, const std::string& place) {
  const std::uint32_t rows = settings.rows(type).value_or(scene_limits::LIGHTS);
  std::vector<std::uint32_t> of_kind;
  for (std::uint32_t index = 0; index < lights.size(); ++index) {
    if (lights[index] != nullptr && lights[index]->type() == type) of_kind.push_back(index);
  }

  // Rows asked for come first, then rows already held, then the lowest free ones.
  constexpr std::uint32_t NOBODY = ~0U;
  std::vector<std::uint32_t> owners;
  const auto take = [&owners](std::uint32_t row, std::uint32_t index) {
    if (row >= owners.size()) owners.resize(row + 1, std::uint32_t{NOBODY});
    if (owners[row] == NOBODY) owners[row] = index;
    return owners[row] == index;
  };
  for (const std::uint32_t index : of_kind) {
    const LightEntry& light = *lights[index];
    if (!light.shadows || !light.asked_row || take(*light.asked_row, index)) continue;
    throw InputError(fmt::format("{}: the lights {} and {} both ask for row {}", place,
                                 in_quotes(lights.name(owners[*light.asked_row])), in_quotes(light.name),
                                 *light.asked_row));
  }
  std::vector<std::uint32_t> waiting;
  for (const std::uint32_t index : of_kind) {
    const LightEntry& light = *lights[index];
    if (!light.shadows || light.asked_row) continue;
    const auto held = static_cast<std::uint32_t>(light.own_row());
    if (!light.has_map() || held >= rows || !take(held, index)) waiting.push_back(index);
  }
  std::uint32_t lowest = 0;
  for (const std::uint32_t index : waiting) {
    while (!take(lowest, index)) ++lowest;
  }

  std::vector<std::int32_t> new_rows(lights.size(), shadow_cache::NO_ROW);
  std::uint32_t& needed = rows_needed_.at(static_cast<std::size_t>(type));
  for (std::uint32_t row = 0; row < owners.size() && row < rows; ++row) {
    if (owners[row] == NOBODY) continue;
    new_rows[owners[row]] = static_cast<std::int32_t>(row);
    needed = std::max(needed, row + 1);
  }
  for (const std::uint32_t index : of_kind) {
    if (lights[index]->own_row() == new_rows[index]) continue;
    LightEntry light = *lights[index];
    (light.sun ? light.sun->row : light.row) = new_rows[index];
    lights.set(index, std::move(light));
  }
}

void SceneBuilder::size_suns(std::optional<std::uint32_t> face_size) {
  std::map<std::string_view, std::uint32_t> first_sizes;
  for (const auto& [frame, index, light] : script_->lights.changes) {
    if (light != nullptr && light->sun && (frame == 0 || !first_sizes.contains(light->name)))
      first_sizes[light->name] = light->sun->size;
  }
  for (LightEntry& light : script_->lights.versions) {
    if (!light.sun || !face_size) continue;
    const std::uint32_t first = first_sizes.at(light.name);
    script_->resized |= first != *face_size;
    light.sun->size =
        std::max(rescaled_size(light.sun->size, first, *face_size), scene_limits::LEAST_CASCADE_SIZE);
  }

  // Only the last version of a light on each frame is ever played.
  SunAtlas& atlas = script_->sun_atlas;
  atlas.rows = rows_needed_.at(static_cast<std::size_t>(LightType::directional));
  std::set<std::pair<std::uint32_t, std::uint32_t>> played;
  for (const auto& change : std::views::reverse(script_->lights.changes)) {
    const LightEntry* light = change.entry;
    if (!played.emplace(change.frame, change.index).second || light == nullptr || !light->sun ||
        !light->has_map())
      continue;
    atlas.cascades = std::max(atlas.cascades, light->sun->cascades);
    atlas.size = std::max(atlas.size, light->sun->size);
  }
}

void SceneBuilder::resize_tiles(std::uint32_t face_size, bool grow_atlas) {
  std::map<std::string_view, std::uint32_t> first_sizes;
  for (const auto& [frame, index, light] : script_->lights.changes) {
    if (light != nullptr && light->size > 0 && (frame == 0 || !first_sizes.contains(light->name)))
      first_sizes[light->name] = light->size;
  }
  std::uint32_t largest = 0;
  for (LightEntry& light : script_->lights.versions) {
    if (light.sun) largest = std::max(largest, light.sun->size = std::bit_floor(light.sun->size));
    if (light.size == 0) continue;
    const std::uint32_t first = first_sizes.at(light.name);
    script_->resized |= first != face_size;
    light.size = std::bit_floor(rescaled_size(light.size, first, face_size));
    largest = std::max(largest, light.size);
  }
  for (auto& [frame, value] : script_->settings) {
    if (!value.packing) continue;
    value.point_size = std::bit_floor(value.point_size);
    value.spot_size = std::bit_floor(value.spot_size);
    largest = std::max({largest, value.point_size, value.spot_size});
  }
  for (auto& [frame, value] : script_->settings) {
    if (!grow_atlas || !value.packing || value.packing->size >= 4 * largest) continue;
    value.packing->size = std::min(4 * largest, scene_limits::PACKED_SIZE);
    script_->resized = true;
  }
}

std::shared_ptr<const Script> SceneBuilder::finish(const LoadOptions& options, const std::string& place) {
  const bool packed = settle_packing(*script_, options.packing, place);
  std::optional<std::uint32_t> face_size = options.size;
  if (const std::string cause = not_a_power_of_two(face_size.value_or(1)); packed && !cause.empty()) {
    if (!options.adapt_to_overrides)
      throw InputError(fmt::format("--size: the atlas is packed, and {}", cause));
    face_size = std::bit_floor(face_size.value_or(1));
  }
  SceneSettings first;
  for (const auto& [frame, value] : script_->settings) {
    if (frame == 0) first = value;
  }
  for (auto& [frame, value] : script_->settings) {
    value.point_rows = value.point_rows.value_or(rows_needed_[0]);
    value.spot_rows = value.spot_rows.value_or(rows_needed_[1]);
    if (!face_size) continue;
    script_->resized |= (*value.point_rows > 0 && first.point_size != *face_size) ||
                        (*value.spot_rows > 0 && first.spot_size != *face_size);
    value.point_size = rescaled_size(value.point_size, first.point_size, *face_size);
    value.spot_size = rescaled_size(value.spot_size, first.spot_size, *face_size);
  }
  size_suns(face_size);
  if (packed && face_size) resize_tiles(*face_size, options.adapt_to_overrides);
  if (packed) check_packed_sizes(*script_, place);

  std::vector<std::size_t> largest(blocks.size());
  for (const auto& change : script_->blocks.changes) {
    if (change.entry != nullptr)
      largest[change.index] = std::max(largest[change.index], change.entry->instances->size());
  }
  std::size_t instances = objects.size();
  for (const std::size_t size : largest) {
    script_->first_block_ids.push_back(static_cast<std::uint32_t>(instances));
    instances += size;
  }
  if (instances > scene_limits::INSTANCES) refuse_instances(place, instances);
  script_->churn.first_id = static_cast<std::uint32_t>(instances);
  return script_;
}

}  // namespace shadowbench
