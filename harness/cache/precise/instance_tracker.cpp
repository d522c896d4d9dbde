#include "precise/instance_tracker.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "block_scan.hpp"
#include "column_scan.hpp"
#include "precise/slot_matching.hpp"
#include "vectorised.hpp"

namespace shadow_cache {
namespace {

constexpr std::uint32_t LONG_AGO = 1U << 30;
constexpr std::uint32_t LONG_RUN = 16;

/// Moves each value to its slot in `slots_now`. The `added` slots take theirs from `fresh`.
template <class T>
void shift_values(std::vector<T>& values, std::span<const std::uint32_t> slots_now,
                  std::span<const std::uint32_t> added, std::size_t slot_count, Column<T> fresh) {
  std::vector<T> shifted(slot_count);
  for (std::size_t slot = 0; slot < slots_now.size(); ++slot) shifted[slots_now[slot]] = values[slot];
  for (const std::uint32_t slot : added) shifted[slot] = fresh[slot];
  values = std::move(shifted);
}

/// The start of the first run of 16 slots that may have one from `low` to `high`.
SHADOW_CACHE_VECTORISED std::size_t first_run_within(std::span<const std::uint32_t> slots, std::uint32_t low,
                                                     std::uint32_t high) {
  constexpr std::size_t RUN = 16;
  std::size_t first = 0;
  for (; first + RUN <= slots.size(); first += RUN) {
    std::uint32_t nearest = ~0U;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < RUN; ++i) nearest = std::min(nearest, slots[first + i] - low);
    if (nearest <= high - low) break;
  }
  return first;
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
  if (changed_slots_.size() < count) {
    compare_assets(frame, assets_changed);
    scan_differences(instances.layers, layers_, 0, count, [this](std::uint32_t first, std::uint32_t last) {
      note_run(first, last, Change::layers);
    });
  }
  update_bounds(frame, slots_shifted);
}

inline void InstanceTracker::note(std::uint32_t slot, Change change) {
  if (changes_[slot] != Change::none) return;
  changes_[slot] = change;
  changed_on_[slot] = frame_number_;
  changed_slots_.push_back(slot);
}

void InstanceTracker::note_run(std::uint32_t first, std::uint32_t last, Change change) {
  if (last - first < LONG_RUN || !changed_slots_.empty()) {
    for (std::uint32_t slot = first; slot < last; ++slot) note(slot, change);
    return;
  }
  // The first run of a frame meets no earlier note, so it is written in bulk.
  std::fill_n(&changes_[first], last - first, change);
  std::fill_n(&changed_on_[first], last - first, std::uint32_t{frame_number_});
  changed_slots_.resize(last - first);
  std::iota(changed_slots_.begin(), changed_slots_.end(), first);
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
  std::swap(run_starts_, previous_run_starts_);
  run_starts_.clear();
  auto likely = previous_run_starts_.cbegin();
  // What moved tends to move again. Stopping there lets memcmp clear the stretch before it in one pass.
  const auto compare = [&](std::uint32_t begin, std::uint32_t end, Change change) {
    std::uint32_t run_end = ~0U;
    for (std::uint32_t stop = 0; begin < end; begin = stop) {
      while (likely != previous_run_starts_.cend() && *likely <= begin) ++likely;
      stop = likely == previous_run_starts_.cend() ? end : std::min(*likely, end);
      scan_differences(instances.models, models_, begin, stop, [&](std::uint32_t first, std::uint32_t last) {
        if (std::exchange(run_end, last) != first) run_starts_.push_back(first);
        note_run(first, last, change);
      });
    }
  };

  std::uint32_t from = 0;
  for (std::uint32_t index = 0; index < frame.blocks.count; ++index) {
    const BlockState block = block_state(frame.blocks, index);
    const auto [begin, end] = block_slots(block, from, instances.count);
    compare(from, begin, Change::moved);
    if (block.id == ANONYMOUS_BLOCK) {
      note_run(begin, end, Change::unknown);
    } else if (slots_shifted || index >= blocks_.size() || blocks_[index] != block) {
      compare(begin, end, Change::block);
    }
    from = end;
  }
  compare(from, instances.count, Change::moved);
}

void InstanceTracker::compare_assets(const FrameInputs& frame, bool assets_changed) {
  const Instances& instances = frame.instances;
  scan_differences(instances.meshes, meshes_, 0, instances.count,
                   [this](std::uint32_t first, std::uint32_t last) { note_run(first, last, Change::mesh); });
  for (std::uint32_t slot = 0; assets_changed && slot < instances.count; ++slot) {
    if (changed(slot)) continue;
    const std::uint32_t material = instances.materials[slot];
    // A material that was swapped in is compared below, with the one that it replaces.
    const std::optional<Cause> change = material == materials_[slot]
                                            ? assets_.change_of(meshes_[slot], material)
                                            : assets_.change_of_mesh(meshes_[slot], material);
    if (change) note(slot, Change::asset);
  }
  scan_differences(
      instances.materials, materials_, 0, instances.count, [&](std::uint32_t first, std::uint32_t last) {
        for (std::uint32_t slot = first; slot < last; ++slot) {
          const std::uint32_t before = std::exchange(materials_[slot], instances.materials[slot]);
          if (!assets_.cast_alike(before, materials_[slot])) note(slot, Change::material);
        }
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
    lowest_changed_ = count;
    highest_changed_ = any_removed_ ? ~0U : 0;
    for (const std::uint32_t slot : changed_slots_) {
      lowest_changed_ = std::min(lowest_changed_, slot);
      highest_changed_ = std::max(highest_changed_, slot);
    }
  }
}

void InstanceTracker::finish(const FrameInputs& frame) {
  const Instances instances = frame.instances;
  if (any_removed_) resize(instances.count);
  if (all_changed_) {
    copy_column(instances.models, instances.count, models_);
    copy_column(instances.meshes, instances.count, meshes_);
    copy_column(instances.materials, instances.count, materials_);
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

std::size_t InstanceTracker::first_changed(std::span<const std::uint32_t> slots) const {
  const auto change = [&](std::size_t entry) { return static_cast<std::uint32_t>(changes_[slots[entry]]); };
  std::size_t entry = first_run_within(slots, lowest_changed_, highest_changed_);
  // Most have not changed, so they are passed over four to a branch.
  while (entry + 4 <= slots.size() &&
         (change(entry) | change(entry + 1) | change(entry + 2) | change(entry + 3)) == 0)
    entry += 4;
  while (entry < slots.size() && change(entry) == 0) ++entry;
  return entry;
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

Footprint InstanceTracker::footprint_before(std::uint32_t slot, const ViewVolume& light) const {
  return {models_[slot], assets_.bounds_before(meshes_[slot]), light};
}

Footprint InstanceTracker::footprint_now(const FrameInputs& frame, std::uint32_t slot,
                                         const ViewVolume& light) const {
  return {frame.instances.models[slot], assets_.bounds_now(frame.instances.meshes[slot]), light};
}

std::size_t InstanceTracker::bytes_kept() const {
  return assets_.bytes_kept() + bounds_.bytes_kept() + changed_bounds_.bytes_kept() +
         heap_bytes(blocks_, models_, meshes_, materials_, layers_, ids_, changed_on_, changes_,
                    shifted_slots_, changed_slots_, run_starts_, previous_run_starts_);
}

}  // namespace shadow_cache
