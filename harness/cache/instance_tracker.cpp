#include "instance_tracker.hpp"

#include <algorithm>
#include <utility>

#include "block_scan.hpp"
#include "column_scan.hpp"
#include "slot_matching.hpp"

namespace shadow_cache {
namespace {

constexpr std::uint32_t LONG_AGO = 1U << 30;

/// Moves each value to its slot in `slots_now`. The `added` slots take theirs from `fresh`.
template <class T>
void shift_values(std::vector<T>& values, std::span<const std::uint32_t> slots_now,
                  std::span<const std::uint32_t> added, std::size_t slot_count, Column<T> fresh) {
  std::vector<T> shifted(slot_count);
  for (std::size_t slot = 0; slot < slots_now.size(); ++slot) shifted[slots_now[slot]] = values[slot];
  for (const std::uint32_t slot : added) shifted[slot] = fresh[slot];
  values = std::move(shifted);
}

}  // namespace

void InstanceTracker::restart(const FrameInputs& frame) {
  const Instances& instances = frame.instances;
  assets_.update(frame);
  copy_column(instances.models, instances.count, models_);
  copy_column(instances.meshes, instances.count, meshes_);
  copy_column(instances.materials, instances.count, materials_);
  copy_column(instances.layers, instances.count, layers_);
  copy_column(instances.ids, instances.count, ids_);
  changed_on_.assign(instances.count, frame_number_ - LONG_AGO);
  changes_.assign(instances.count, Change::none);
  changed_slots_.clear();
  all_bounded_ = bounds_.compute(frame);
}

void InstanceTracker::find_changes(const FrameInputs& frame) {
  const Instances& instances = frame.instances;
  const std::uint32_t count = instances.count;
  ++frame_number_;
  const bool assets_changed = assets_.update(frame);

  const bool slots_shifted = count != ids_.size() || first_difference(instances.ids, ids_, 0, count) < count;
  if (slots_shifted) follow_ids(instances);
  compare_models(frame, slots_shifted);
  compare_assets(frame, assets_changed);
  scan_differences(instances.layers, layers_, 0, count, [this](std::uint32_t slot) {
    note(slot, Change::layers);
    return true;
  });
  update_bounds(frame, slots_shifted);
}

inline void InstanceTracker::note(std::uint32_t slot, Change change) {
  if (changes_[slot] != Change::none) return;
  changes_[slot] = change;
  changed_on_[slot] = frame_number_;
  changed_slots_.push_back(slot);
}

void InstanceTracker::follow_ids(const Instances& instances) {
  shifted_slots_ = match_slots(ids_, instances);
  std::vector<bool> existed(instances.count);
  std::size_t slot_count = instances.count;
  for (const std::uint32_t slot : shifted_slots_) {
    if (slot < instances.count) {
      existed[slot] = true;
    } else {
      ++slot_count;
    }
  }
  std::vector<std::uint32_t> added;
  for (std::uint32_t slot = 0; slot < instances.count; ++slot) {
    if (!existed[slot]) added.push_back(slot);
  }

  const auto shift = [&](auto& values, auto fresh) {
    shift_values(values, shifted_slots_, added, slot_count, fresh);
  };
  shift(models_, instances.models);
  shift(meshes_, instances.meshes);
  shift(materials_, instances.materials);
  shift(layers_, instances.layers);
  shift(ids_, instances.ids);
  shift(changed_on_, Column<std::uint32_t>(&frame_number_, 0));

  any_removed_ = slot_count > instances.count;
  changes_.assign(instances.count, Change::none);
  changes_.resize(slot_count, Change::removed);
  for (const std::uint32_t slot : added) note(slot, Change::added);
}

void InstanceTracker::compare_models(const FrameInputs& frame, bool slots_shifted) {
  const Instances& instances = frame.instances;
  const auto compare = [&](std::uint32_t begin, std::uint32_t end, Change change) {
    scan_differences(instances.models, models_, begin, end, [this, change](std::uint32_t slot) {
      note(slot, change);
      return true;
    });
  };

  std::uint32_t from = 0;
  for (std::uint32_t index = 0; index < frame.blocks.count; ++index) {
    const BlockState block = block_state(frame.blocks, index);
    const auto [begin, end] = block_slots(block, from, instances.count);
    compare(from, begin, Change::moved);
    if (block.id == ANONYMOUS_BLOCK) {
      for (std::uint32_t slot = begin; slot < end; ++slot) note(slot, Change::unknown);
    } else if (slots_shifted || index >= blocks_.size() || blocks_[index] != block) {
      compare(begin, end, Change::block);
    }
    from = end;
  }
  compare(from, instances.count, Change::moved);
}

void InstanceTracker::compare_assets(const FrameInputs& frame, bool assets_changed) {
  const Instances& instances = frame.instances;
  scan_differences(instances.meshes, meshes_, 0, instances.count, [this](std::uint32_t slot) {
    note(slot, Change::mesh);
    return true;
  });
  for (std::uint32_t slot = 0; assets_changed && slot < instances.count; ++slot) {
    if (changed(slot)) continue;
    const std::uint32_t material = instances.materials[slot];
    // A material that was swapped in is compared below, with the one that it replaces.
    const std::optional<Cause> change = material == materials_[slot]
                                            ? assets_.change_of(meshes_[slot], material)
                                            : assets_.change_of_mesh(meshes_[slot], material);
    if (change) note(slot, Change::asset);
  }
  scan_differences(instances.materials, materials_, 0, instances.count, [&](std::uint32_t slot) {
    const std::uint32_t before = std::exchange(materials_[slot], instances.materials[slot]);
    if (!assets_.cast_alike(before, materials_[slot])) note(slot, Change::material);
    return true;
  });
}

void InstanceTracker::update_bounds(const FrameInputs& frame, bool slots_shifted) {
  const std::uint32_t count = frame.instances.count;
  if (slots_shifted) bounds_.compute(frame);
  // What could be anywhere is never taken to have stayed the same.
  for (std::uint32_t slot = 0; !all_bounded_ && slot < count; ++slot) {
    if (!bounds_.unbounded(slot)) continue;
    note(slot, Change::unknown);
    if (changes_[slot] == Change::layers) changes_[slot] = Change::unknown;
  }

  all_changed_ = count > 0 && changed_slots_.size() == count;
  if (all_changed_) {
    all_bounded_ = bounds_.compute(frame);
  } else {
    all_bounded_ = changed_bounds_.compute(frame, changed_slots_);
    bounds_.scatter(changed_bounds_, changed_slots_);
  }
}

void InstanceTracker::finish(const FrameInputs& frame) {
  const Instances instances = frame.instances;
  if (any_removed_) resize(instances.count);
  if (all_changed_) {
    copy_column(instances.models, instances.count, models_);
    copy_column(instances.meshes, instances.count, meshes_);
    copy_column(instances.layers, instances.count, layers_);
    std::ranges::fill(changes_, Change::none);
  } else {
    for (const std::uint32_t slot : changed_slots_) {
      models_[slot] = instances.models[slot];
      meshes_[slot] = instances.meshes[slot];
      layers_[slot] = instances.layers[slot];
      changes_[slot] = Change::none;
    }
  }
  blocks_.resize(frame.blocks.count);
  for (std::uint32_t index = 0; index < frame.blocks.count; ++index)
    blocks_[index] = block_state(frame.blocks, index);

  shifted_slots_.clear();
  changed_slots_.clear();
  any_removed_ = false;
  all_changed_ = false;
}

void InstanceTracker::resize(std::size_t slots) {
  models_.resize(slots);
  changes_.resize(slots);
  for (auto* values : {&meshes_, &materials_, &layers_, &ids_, &changed_on_}) values->resize(slots);
}

Cause InstanceTracker::cause(const FrameInputs& frame, std::uint32_t slot) const {
  switch (changes_[slot]) {
    case Change::added:
      return {Reason::instance_added, ids_[slot]};
    case Change::removed:
      return {Reason::instance_removed, ids_[slot]};
    case Change::moved:
      return {Reason::instance_moved, ids_[slot]};
    case Change::mesh:
      return {Reason::mesh_swapped, ids_[slot]};
    case Change::material:
      return {Reason::material_swapped, ids_[slot]};
    case Change::layers:
      return {Reason::layers_changed, ids_[slot]};
    case Change::asset:
      return assets_.change_of(meshes_[slot], materials_[slot]).value_or(Cause{});
    case Change::block:
      return {Reason::block_rewritten, frame.blocks.ids[block_holding(frame.blocks, slot)]};
    case Change::none:
    case Change::unknown:
      break;
  }
  return {Reason::unknown_state};
}

bool InstanceTracker::same_under_mask(const FrameInputs& frame, std::uint32_t slot,
                                      std::uint32_t mask) const {
  return changes_[slot] == Change::layers && (layers_[slot] & mask) != 0 &&
         (frame.instances.layers[slot] & mask) != 0;
}

Footprint InstanceTracker::footprint_before(std::uint32_t slot, const LightView& light) const {
  return {models_[slot], assets_.bounds_before(meshes_[slot]), light};
}

Footprint InstanceTracker::footprint_now(const FrameInputs& frame, std::uint32_t slot,
                                         const LightView& light) const {
  return {frame.instances.models[slot], assets_.bounds_now(frame.instances.meshes[slot]), light};
}

std::size_t InstanceTracker::bytes_kept() const {
  return assets_.bytes_kept() + bounds_.bytes_kept() + changed_bounds_.bytes_kept() +
         heap_bytes(blocks_, models_, meshes_, materials_, layers_, ids_, changed_on_, changes_,
                    shifted_slots_, changed_slots_);
}

}  // namespace shadow_cache
