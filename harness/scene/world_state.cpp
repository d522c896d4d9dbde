#include "scene/world_state.hpp"

#include <algorithm>

#include "scene/material_columns.hpp"

namespace shadowbench {
namespace {

template <class Entry>
std::uint32_t count_of(const std::vector<Entry>& entries) {
  return static_cast<std::uint32_t>(entries.size());
}

shadow_cache::Instances instance_columns(const WorldState& state) {
  const InstanceArrays& casters = state.casters;
  if (state.caster_structs.empty()) {
    return {.count = count_of(casters.models),
            .models = {casters.models.data(), sizeof(glm::mat4)},
            .meshes = casters.meshes,
            .materials = casters.materials,
            .ids = casters.ids,
            .layers = casters.layers};
  }
  const std::byte* const first = state.caster_structs.data();
  return {.count = count_of(casters.models),
          .models = {first + offsetof(InstanceStruct, model), state.stride},
          .meshes = {first + offsetof(InstanceStruct, mesh), state.stride},
          .materials = {first + offsetof(InstanceStruct, material), state.stride},
          .ids = {first + offsetof(InstanceStruct, id), state.stride},
          .layers = {first + offsetof(InstanceStruct, layers), state.stride}};
}

}  // namespace

shadow_cache::FrameInputs pass_inputs(const WorldState& state) {
  const InstanceArrays& casters = state.casters;
  return {
      .atlas = state.atlas,
      .lights = {.count = count_of(state.lights),
                 .ids = {state.lights, &LightState::id},
                 .kinds = {state.lights, &LightState::kind},
                 .rows = {state.lights, &LightState::row},
                 .positions = {state.lights, &LightState::position},
                 .ranges = {state.lights, &LightState::range},
                 .directions = {state.lights, &LightState::direction},
                 .outer_angles = {state.lights, &LightState::outer_angle},
                 .caster_masks = {state.lights, &LightState::caster_mask}},
      .instances = instance_columns(state),
      .blocks = {.count = count_of(casters.blocks),
                 .ids = {casters.blocks, &BlockRange::id},
                 .generations = {casters.blocks, &BlockRange::generation},
                 .first_slots = {casters.blocks, &BlockRange::first_slot},
                 .sizes = {casters.blocks, &BlockRange::size}},
      .meshes = {.count = count_of(state.meshes),
                 .bounds = {state.meshes, &MeshSlot::bounds},
                 .generations = {state.meshes, &MeshSlot::generation},
                 .uv_generations = {state.meshes, &MeshSlot::uv_generation}},
      .materials = material_columns<MaterialSlot>(state.materials),
      .textures = {.count = count_of(state.textures),
                   .generations = {state.textures, &TextureSlot::generation}},
  };
}

shadow_cache::FrameInputs policy_inputs(const WorldState& state) {
  shadow_cache::FrameInputs inputs = pass_inputs(state);
  inputs.budget = state.budget;
  const bool any_light_casts = std::ranges::any_of(state.lights, &LightState::has_map);
  const std::uint32_t room = any_light_casts ? state.max_objects.value_or(inputs.instances.count) : 0;
  if (any_light_casts && inputs.instances.count <= room) return inputs;

  inputs.complete = false;
  inputs.instances.count = room;
  const auto fits = [room](const BlockRange& block) { return block.first_slot + block.size <= room; };
  inputs.blocks.count = static_cast<std::uint32_t>(std::ranges::count_if(state.casters.blocks, fits));
  return inputs;
}

std::uint64_t triangle_count(const WorldState& state) {
  std::uint64_t triangles = 0;
  for (const std::uint32_t mesh : state.casters.meshes) triangles += state.meshes[mesh].indices->size() / 3;
  return triangles;
}

}  // namespace shadowbench
