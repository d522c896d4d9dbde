#include "scene/world.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "scene/generating/shapes.hpp"
#include "scene/playing/driven_fields.hpp"
#include "scene/playing/held_player.hpp"
#include "scene/playing/instance_player.hpp"
#include "scene/playing/shaped_meshes.hpp"
#include "scene/script.hpp"

namespace shadowbench {
namespace {

template <class Slot>
Slot& slot_at(std::vector<Slot>& slots, std::uint32_t index) {
  if (index >= slots.size()) slots.resize(index + 1);
  return slots[index];
}

void set_mesh(MeshSlot& slot, MeshSlot mesh) {
  mesh.generation =
      slot.generation + (mesh.positions != slot.positions || mesh.indices != slot.indices ? 1 : 0);
  mesh.uv_generation = slot.uv_generation + (mesh.uvs != slot.uvs || mesh.alphas != slot.alphas ? 1 : 0);
  slot = std::move(mesh);
}

/// The top of the mesh goes round in a level circle, and its foot stays.
void sway_mesh(MeshSlot& slot, const MeshEntry& rest, std::uint32_t frame) {
  constexpr double DEGREES_A_FRAME = 9;
  constexpr double LEAN = 0.15;
  const glm::vec2 lean = unit_circle(*rest.sway_phase + DEGREES_A_FRAME * frame) * LEAN;
  std::vector<glm::vec3> positions = *rest.positions;
  for (glm::vec3& position : positions)
    position += glm::vec3(lean.x, 0, lean.y) * (position.y - rest.bounds.min[1]);
  slot.bounds = bounds_of(positions);
  slot.positions = share(std::move(positions));
  ++slot.generation;
}

void move_light(LightState& light, const LightEntry& entry, const ModelPlayer& model, std::uint32_t frame) {
  light.position = entry.position_node ? model.position(*entry.position_node) : entry.position;
  light.direction = entry.direction_node ? model.direction(*entry.direction_node) : entry.direction;
  if (!entry.motion) return;
  const Transform pose = moved({.position = light.position}, *entry.motion, frame);
  light.position = pose.position;
  light.direction = rotation_matrix(pose.rotation) * glm::dvec3(light.direction);
}

/// The target is carried along, and `spin` turns the line of sight.
void move_camera(Camera& camera, const Motion& motion, std::uint32_t frame) {
  const Transform pose = moved({.position = camera.position}, motion, frame);
  glm::dvec3 sight =
      rotation_matrix(pose.rotation) * (glm::dvec3(camera.target) - glm::dvec3(camera.position));
  camera.position = pose.position;
  // Far from the origin, a near target would round to the position.
  constexpr double LEAST_SIGHT = 1e-5;
  const double least = glm::length(glm::dvec3(camera.position)) * LEAST_SIGHT;
  sight *= std::max(1.0, least / glm::length(sight));
  camera.target = glm::dvec3(camera.position) + sight;
}

}  // namespace

class World::Player {
 public:
  explicit Player(std::shared_ptr<const Script> played) : script(std::move(played)) {
    state.sun_atlas = script->sun_atlas;
    state.rows_need_views = script->rows_need_views;
    play();
  }

  void play() {
    play_model();
    play_settings();
    if (std::ranges::binary_search(script->atlas_losses, state.frame)) ++state.atlas.generation;
    play_camera();
    play_meshes();
    play_surfaces();
    play_lights();
    instances_.play(state);
    shaped_meshes_.play(state);
    state.cookie_calls.clear();
    while (const auto* call = cookie_calls_.take(state.frame)) state.cookie_calls.push_back(call->value);
  }

  const std::shared_ptr<const Script> script;
  WorldState state;
  std::optional<HeldPlayer> held;

 private:
  void play_model() {
    if (script->imported.entries.empty()) return;
    while (const auto* change = node_changes_.take(state.frame)) {
      if (change->entry != nullptr && change->entry->link) model_.follow(*change->entry);
    }
    model_.play(state.frame);
  }

  void play_settings() {
    const SceneSettings* settings = nullptr;
    while (const auto* due = settings_.take(state.frame)) settings = &due->value;
    if (settings == nullptr) return;
    shadow_cache::AtlasLayout atlas{state.atlas.generation, *settings->point_rows, *settings->spot_rows,
                                    settings->point_size, settings->spot_size};
    const auto side = [](const std::optional<Packing>& packing) { return packing ? packing->size : 0; };
    if (atlas != state.atlas || side(settings->packing) != side(state.packing)) ++atlas.generation;
    state.packing = settings->packing;
    state.atlas = atlas;
    state.max_objects = settings->max_objects;
    settings_in_force_ = settings;
  }

  void play_camera() {
    state.camera = settings_in_force_->camera;
    if (const std::optional<std::uint32_t> node = settings_in_force_->camera_node) {
      const float sight = glm::distance(state.camera->position, state.camera->target);
      state.camera->position = model_.position(*node);
      state.camera->target = state.camera->position + model_.direction(*node) * sight;
    }
    if (settings_in_force_->camera_motion)
      move_camera(*state.camera, *settings_in_force_->camera_motion, state.frame);
  }

  [[nodiscard]] MeshSlot posed(MeshSlot mesh, std::uint32_t node) const {
    mesh.positions = model_.shape(node).positions;
    mesh.bounds = model_.shape(node).bounds;
    return mesh;
  }

  void play_meshes() {
    while (const auto* change = meshes_.take(state.frame)) {
      const MeshEntry mesh = change->entry != nullptr ? *change->entry : MeshEntry{};
      deformed_meshes_.erase(change->index);
      swaying_meshes_.erase(change->index);
      if (mesh.sway_phase) swaying_meshes_[change->index] = change->entry;
      if (mesh.deformed_by) deformed_meshes_[change->index] = *mesh.deformed_by;
      set_mesh(slot_at(state.meshes, change->index),
               mesh.deformed_by ? posed(mesh, *mesh.deformed_by) : MeshSlot(mesh));
    }
    for (const auto& [index, node] : deformed_meshes_) {
      MeshSlot& slot = state.meshes[index];
      if (slot.positions != model_.shape(node).positions) set_mesh(slot, posed(slot, node));
    }
    for (const auto& [index, rest] : swaying_meshes_) sway_mesh(state.meshes[index], *rest, state.frame);
  }

  void play_surfaces() {
    while (const auto* change = materials_.take(state.frame)) {
      slot_at(state.materials, change->index) = change->entry != nullptr ? *change->entry : MaterialSlot{};
    }
    for (const auto& [slot, driven] : script->imported.driven_materials)
      drive_material(state.materials[slot], driven, model_, state.frame);
    for (const std::uint32_t index : live_textures_) ++state.textures[index].generation;
    while (const auto* change = textures_.take(state.frame)) {
      TextureSlot& slot = slot_at(state.textures, change->index);
      const std::uint32_t generation = slot.generation + 1;
      if (slot.live) std::erase(live_textures_, change->index);
      slot = change->entry != nullptr ? TextureSlot(*change->entry) : TextureSlot{};
      slot.generation = generation;
      if (slot.live) live_textures_.push_back(change->index);
    }
  }

  void play_lights() {
    bool edited = false;
    while (const auto* change = light_changes_.take(state.frame)) {
      const LightEntry* before = std::exchange(slot_at(lights_, change->index), change->entry);
      std::uint32_t& generation = slot_at(light_generations_, change->index);
      if (state.frame > 0 && before != nullptr && change->entry != nullptr &&
          before->depth_bias != change->entry->depth_bias)
        ++generation;
      edited = true;
    }
    if (edited) list_lights();
    for (const std::uint32_t index : moving_lights_) {
      LightState& light = state.lights[index];
      if (const auto driven = script->imported.driven_lights.find(light.id);
          driven != script->imported.driven_lights.end())
        light = light_state(driven_light(*lights_[light.id], driven->second, model_, state.frame), light.id);
      move_light(light, *lights_[light.id], model_, state.frame);
    }
  }

  [[nodiscard]] LightState light_state(const LightEntry& entry, std::uint32_t id) const {
    constexpr float DEFAULT_INNER_SHARE = 0.8F;
    LightState light = entry;
    light.id = id;
    light.generation = light_generations_[id];
    light.inner_angle = std::min(entry.asked_inner_angle.value_or(light.outer_angle * DEFAULT_INNER_SHARE),
                                 light.outer_angle);
    return light;
  }

  void list_lights() {
    state.lights.clear();
    moving_lights_.clear();
    for (std::uint32_t id = 0; id < lights_.size(); ++id) {
      const LightEntry* entry = lights_[id];
      if (entry == nullptr) continue;
      if (entry->motion || entry->position_node || entry->direction_node ||
          script->imported.driven_lights.contains(id))
        moving_lights_.push_back(static_cast<std::uint32_t>(state.lights.size()));
      state.lights.push_back(light_state(*entry, id));
    }
  }

  FrameCursor<Timed<SceneSettings>> settings_{script->settings};
  FrameCursor<Timed<CookieCall>> cookie_calls_{script->cookie_calls};
  ChangeCursor<MeshEntry> meshes_{script->meshes.changes};
  ChangeCursor<TextureEntry> textures_{script->textures.changes};
  ChangeCursor<MaterialSlot> materials_{script->materials.changes};
  ChangeCursor<LightEntry> light_changes_{script->lights.changes};
  ChangeCursor<ObjectEntry> node_changes_{script->objects.changes};
  ModelPlayer model_{script->imported};
  InstancePlayer instances_{*script, model_};
  ShapedMeshes shaped_meshes_{*script};
  const SceneSettings* settings_in_force_ = nullptr;
  /// The node of each skinned or morphed mesh, by slot.
  std::map<std::uint32_t, std::uint32_t> deformed_meshes_;
  std::map<std::uint32_t, const MeshEntry*> swaying_meshes_;
  std::vector<std::uint32_t> live_textures_;
  /// By id.
  std::vector<const LightEntry*> lights_;
  std::vector<std::uint32_t> light_generations_;
  /// Places in `state.lights`.
  std::vector<std::uint32_t> moving_lights_;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): callers hand over temporaries.
World::World(std::shared_ptr<const Scenario> scenario) : player_(std::make_unique<Player>(scenario->script)) {
  player_->state.budget = scenario->budget;
  if (scenario->held) player_->held.emplace(scenario->held, player_->state);
}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::advance() {
  ++player_->state.frame;
  if (player_->held) {
    player_->held->play(player_->state);
  } else {
    player_->play();
  }
}

const WorldState& World::state() const {
  return player_->state;
}

std::string World::instance_name(std::uint32_t id) const {
  const Script& script = *player_->script;
  if (id < script.objects.names.size()) return script.objects.names[id];
  if (!script.churn.groups.empty() && id >= script.churn.first_id)
    return fmt::format("added_{}", id - script.churn.first_id);
  const auto after = std::ranges::upper_bound(script.first_block_ids, id);
  const auto block = static_cast<std::size_t>(after - script.first_block_ids.begin()) - 1;
  const auto holds_it = [&](const Track<BlockEntry>::Change& change) {
    return change.index == block && change.entry != nullptr &&
           id - after[-1] < change.entry->instances->size();
  };
  // A plug-in may blame any number, and only the last block has no next one to end it.
  const bool unknown =
      after == script.first_block_ids.begin() ||
      (after == script.first_block_ids.end() && std::ranges::none_of(script.blocks.changes, holds_it));
  return unknown ? fmt::format("instance {}", id)
                 : fmt::format("{}[{}]", script.blocks.names[block], id - after[-1]);
}

std::string World::block_name(std::uint32_t id) const {
  const std::vector<std::string>& names = player_->script->blocks.names;
  return id == shadow_cache::ANONYMOUS_BLOCK || id > names.size() ? "an anonymous block" : names[id - 1];
}

}  // namespace shadowbench
