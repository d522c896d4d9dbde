#include "scene/playing/instance_player.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include <glm/geometric.hpp>

namespace shadowbench {
namespace {

InstanceArrays* arrays_for(WorldState& state, const Drawable* entry) {
  if (entry == nullptr || !entry->visible || !entry->has_mesh) return nullptr;
  return entry->casts ? &state.casters : &state.non_casters;
}

void write_slots(InstanceArrays& arrays, std::uint32_t first, std::uint32_t count, const Drawable& entry,
                 std::uint32_t first_id) {
  std::fill_n(arrays.meshes.begin() + first, count, entry.mesh);
  std::fill_n(arrays.materials.begin() + first, count, entry.material);
  std::fill_n(arrays.layers.begin() + first, count, entry.layers);
  std::iota(arrays.ids.begin() + first, arrays.ids.begin() + first + count, first_id);
}

std::uint32_t mesh_at_distance(const ObjectEntry& object, double distance) {
  const auto beyond = std::ranges::upper_bound(*object.lods, distance, {}, &LevelOfDetail::distance);
  return beyond == object.lods->begin() ? object.mesh : beyond[-1].mesh;
}

/// Whether its slot may change on a frame that does not edit it.
bool changes_by_itself(const ObjectEntry* object) {
  return object != nullptr && (object->motion || object->lods);
}

void resize_slots(InstanceArrays& arrays, std::uint32_t count) {
  arrays.models.resize(count);
  for (auto* column : {&arrays.meshes, &arrays.materials, &arrays.ids, &arrays.layers}) column->resize(count);
}

/// Copies slots of `arrays` into their structs, if they have any.
void write_structs(WorldState& state, const InstanceArrays& arrays, std::uint32_t first,
                   std::uint32_t count) {
  if (state.stride == 0 || &arrays != &state.casters) return;
  for (std::size_t slot = first; slot < first + count; ++slot) {
    const InstanceStruct head{arrays.models[slot], arrays.meshes[slot], arrays.materials[slot],
                              arrays.ids[slot], arrays.layers[slot]};
    std::memcpy(&state.caster_structs[slot * state.stride], &head, sizeof(head));
  }
}

}  // namespace

InstancePlayer::InstancePlayer(const Script& script, const ModelPlayer& model)
    : script_(script),
      model_(model),
      object_changes_(script.objects.changes),
      block_changes_(script.blocks.changes),
      objects_(script.objects.names.size()),
      object_slots_(objects_.size()),
      blocks_(script.blocks.names.size()) {
  if (script.churn.groups.empty()) return;
  for (std::uint32_t index = 0; index < objects_.size(); ++index) churned_.push_back({index, index});
}

InstanceArrays* InstancePlayer::home_of(WorldState& state, const ObjectEntry* object) const {
  return object != nullptr && object->link && !model_.is_shown(object->link->node)
             ? nullptr
             : arrays_for(state, object);
}

InstanceArrays* InstancePlayer::home_of(WorldState& state, const BlockEntry* block) const {
  return block != nullptr && block->node && !model_.is_shown(*block->node) ? nullptr
                                                                           : arrays_for(state, block);
}

void InstancePlayer::play(WorldState& state) {
  needs_packing_ |= model_.showed_or_hid();
  take_object_changes(state);
  take_block_changes(state);
  take_moved_nodes(state);
  if (needs_packing_) {
    pack(state);
  } else {
    for (const std::uint32_t index : movers_) {
      place_object(state, *home_of(state, objects_[index]), index);
    }
  }
  if (state.frame > 0) churn(state);
}

void InstancePlayer::churn(WorldState& state) {
  const auto for_each_added = [&](auto act) {
    for (std::uint32_t group = 0; group < script_.churn.groups.size(); ++group) {
      const Churn::Instance added = script_.churn.added(group, state.frame);
      // A step may have hidden or removed the object.
      if (home_of(state, objects_[added.object]) == &state.casters) act(added);
    }
  };
  auto end = static_cast<std::uint32_t>(casting_objects_.size());
  for_each_added([&](const Churn::Instance& added) {
    move_object(state, casting_objects_[--end], object_slots_[added.object]);
  });
  for_each_added([&](const Churn::Instance& added) {
    churned_[added.object] = added;
    move_object(state, added.object, end++);
  });
}

void InstancePlayer::move_object(WorldState& state, std::uint32_t index, std::uint32_t slot) {
  object_slots_[index] = slot;
  casting_objects_[slot] = index;
  write_object(state, index);
}

void InstancePlayer::take_object_changes(WorldState& state) {
  while (const auto* change = object_changes_.take(state.frame)) {
    const ObjectEntry*& object = objects_[change->index];
    needs_packing_ |= home_of(state, object) != home_of(state, change->entry) ||
                      changes_by_itself(object) != changes_by_itself(change->entry);
    if (object == nullptr) present_objects_.push_back(change->index);
    object = change->entry;
    if (!needs_packing_) write_object(state, change->index);
  }
}

void InstancePlayer::take_block_changes(WorldState& state) {
  const auto size = [](const BlockEntry* block) { return block == nullptr ? 0 : block->instances->size(); };
  while (const auto* change = block_changes_.take(state.frame)) {
    PlacedBlock& block = blocks_[change->index];
    needs_packing_ |= home_of(state, block.entry) != home_of(state, change->entry) ||
                      size(block.entry) != size(change->entry);
    if (block.entry == nullptr || change->entry == nullptr ||
        block.entry->instances != change->entry->instances)
      ++block.generation;
    if (block.entry == nullptr) present_blocks_.push_back(change->index);
    block.entry = change->entry;
    if (!needs_packing_) write_block(state, change->index);
  }
}

void InstancePlayer::take_moved_nodes(WorldState& state) {
  for (const std::uint32_t node : model_.moved_nodes()) {
    const auto& [object, block] = script_.imported.entries[node];
    if (block) ++blocks_[*block].generation;
    if (block && !needs_packing_) write_block(state, *block);
    if (object && !needs_packing_) write_object(state, *object);
  }
}

glm::mat4 InstancePlayer::object_model(std::uint32_t index, std::uint32_t frame) const {
  const ObjectEntry& object = *objects_[index];
  if (object.link) return model_.model(object.link->node);
  Transform transform = object.motion ? moved(object.transform, *object.motion, frame) : object.transform;
  if (!churned_.empty()) transform.position += churned_[index].offset;
  return model_matrix(transform);
}

void InstancePlayer::pack(WorldState& state) {
  needs_packing_ = false;
  movers_.clear();
  casting_objects_.clear();
  std::erase_if(present_objects_, [this](std::uint32_t index) { return objects_[index] == nullptr; });
  std::erase_if(present_blocks_, [this](std::uint32_t index) { return blocks_[index].entry == nullptr; });
  for (InstanceArrays* arrays : {&state.casters, &state.non_casters}) {
    std::uint32_t slots = 0;
    for (const std::uint32_t index : present_objects_) {
      if (home_of(state, objects_[index]) != arrays) continue;
      object_slots_[index] = slots++;
      if (arrays == &state.casters && !churned_.empty()) casting_objects_.push_back(index);
      if (changes_by_itself(objects_[index])) movers_.push_back(index);
    }
    arrays->blocks.clear();
    for (const std::uint32_t index : present_blocks_) {
      PlacedBlock& block = blocks_[index];
      if (home_of(state, block.entry) != arrays || block.entry->instances->empty()) continue;
      block.range = static_cast<std::uint32_t>(arrays->blocks.size());
      arrays->blocks.push_back(
          {.first_slot = slots, .size = static_cast<std::uint32_t>(block.entry->instances->size())});
      slots += arrays->blocks.back().size;
    }
    resize_slots(*arrays, slots);
  }
  state.stride = script_.stride;
  state.caster_structs.resize(state.casters.models.size() * state.stride);
  for (const std::uint32_t index : present_objects_) write_object(state, index);
  for (const std::uint32_t index : present_blocks_) write_block(state, index);
}

void InstancePlayer::write_object(WorldState& state, std::uint32_t index) const {
  InstanceArrays* arrays = home_of(state, objects_[index]);
  if (arrays == nullptr) return;
  write_slots(*arrays, object_slots_[index], 1, *objects_[index],
              churned_.empty() ? index : churned_[index].id);
  place_object(state, *arrays, index);
}

void InstancePlayer::place_object(WorldState& state, InstanceArrays& arrays, std::uint32_t index) const {
  const std::uint32_t slot = object_slots_[index];
  arrays.models[slot] = object_model(index, state.frame);
  if (objects_[index]->lods) {
    const glm::dvec3 position(arrays.models[slot][3]);
    arrays.meshes[slot] =
        mesh_at_distance(*objects_[index], glm::distance(position, glm::dvec3(state.camera->position)));
  }
  write_structs(state, arrays, slot, 1);
}

void InstancePlayer::write_block(WorldState& state, std::uint32_t index) const {
  const PlacedBlock& block = blocks_[index];
  InstanceArrays* arrays = home_of(state, block.entry);
  if (arrays == nullptr || block.entry->instances->empty()) return;
  BlockRange& range = arrays->blocks[block.range];
  range.id = block.entry->anonymous ? shadow_cache::ANONYMOUS_BLOCK : index + 1;
  range.generation = block.generation;
  const std::span models = std::span(arrays->models).subspan(range.first_slot, range.size);
  std::ranges::copy(*block.entry->instances, models.begin());
  if (block.entry->node) {
    for (glm::mat4& model : models) model = model_.model(*block.entry->node) * model;
  }
  write_slots(*arrays, range.first_slot, range.size, *block.entry, script_.first_block_ids[index]);
  write_structs(state, *arrays, range.first_slot, range.size);
}

}  // namespace shadowbench
