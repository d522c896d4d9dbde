#include "precise/instance_tracker.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "block_scan.hpp"
#include "culling/caster_list.hpp"

namespace shadow_cache {
namespace {

/// With more changes than this, looking through every face's casters costs less than finding the faces.
constexpr std::size_t MOST_DEPARTURES = 16;

}  // namespace

void InstanceTracker::restart(const FrameInputs& frame) {
  const Instances& instances = frame.instances;
  assets_.find_changes(frame);
  assets_.finish(frame);
  keep_blocks(frame.blocks);
  copy_column(instances.models, instances.count, models_);
  copy_column(instances.meshes, instances.count, meshes_);
  copy_column(instances.materials, instances.count, materials_);
  copy_column(instances.layers, instances.count, layers_);
  copy_column(instances.ids, instances.count, ids_);
  changes_.clear();
  change_numbers_.assign(instances.count, 0);
  bound_only(frame);
}

void InstanceTracker::bound_only(const FrameInputs& frame) {
  all_bounded_ = bounds_.compute(frame);
}

void InstanceTracker::find_changes(const FrameInputs& frame) {
  assets_changed_ = assets_.find_changes(frame);
  was_still_ = std::exchange(moved_count_, 0) == 0;
  displaced_.clear();

  const auto count_before = static_cast<std::uint32_t>(ids_.size());
  const std::uint32_t shared = std::min(count_before, frame.instances.count);
  std::uint32_t from = 0;
  for (std::uint32_t index = 0; index < frame.blocks.count; ++index) {
    const BlockState block = block_state(frame.blocks, index);
    const bool unchanged = index < blocks_.size() && blocks_[index] == block;
    const auto [begin, end] = block_slots(block, from, shared);
    scan(frame, from, begin, Trust::compare);
    scan(frame, begin, end,
         block.id == ANONYMOUS_BLOCK ? Trust::never
         : unchanged                 ? Trust::unchanged
                                     : Trust::compare);
    from = end;
  }
  scan(frame, from, shared, Trust::compare);

  for (std::uint32_t slot = shared; slot < count_before; ++slot) displaced_.add_before(ids_[slot], slot);
  for (std::uint32_t slot = shared; slot < frame.instances.count; ++slot)
    displaced_.add_now(frame.instances.ids[slot], slot);
  if (!displaced_.empty())
    displaced_.match([&](std::uint32_t before, std::uint32_t now) { note(frame, before, now); });
  if (!changes_.empty()) update_bounds(frame);
}

std::array<KeptColumn, 4> InstanceTracker::index_columns(const Instances& instances) const {
  return {{{instances.ids, ids_.data()},
           {instances.meshes, meshes_.data()},
           {instances.materials, materials_.data()},
           {instances.layers, layers_.data()}}};
}

void InstanceTracker::scan(const FrameInputs& frame, std::uint32_t begin, std::uint32_t end, Trust trust) {
  constexpr std::uint32_t STRETCH = 4 * SCAN_RUN;
  const Column<Matrix>& models = frame.instances.models;
  const bool matrices_decide = trust != Trust::never && !assets_changed_ && all_bounded_;
  for (std::uint32_t first = begin, count = 0; first < end; first += count) {
    count = std::min(STRETCH, end - first);
    const bool indices_differ = any_difference(index_columns(frame.instances), first, count);
    // After a still frame the next is likely to be still too, and nothing shows that sooner than memcmp.
    if (matrices_decide && !indices_differ &&
        (trust == Trust::unchanged ||
         (was_still_ && models.packed() &&
          std::memcmp(models.address(first), &models_[first], count * sizeof(Matrix)) == 0))) {
      continue;
    }
    scan_runs(frame, first, first + count, trust, indices_differ);
  }
}

void InstanceTracker::scan_runs(const FrameInputs& frame, std::uint32_t begin, std::uint32_t end, Trust trust,
                                bool indices_differ) {
  const Instances& instances = frame.instances;
  const std::array<KeptColumn, 4> indices = index_columns(instances);
  for (std::uint32_t first = begin, count = 0; first < end; first += count) {
    count = std::min(SCAN_RUN, end - first);
    const RunBits moved = trust == Trust::compare ? differences(instances.models, models_, first, count) : 0;
    RunBits displaced = 0;
    RunBits doubtful = 0;
    if (indices_differ && any_difference(indices, first, count)) {
      displaced = differences(indices[0], first, count);
      for (const KeptColumn& column : std::span(indices).subspan(1))
        doubtful |= differences(column, first, count);
    }
    if (trust == Trust::never) doubtful = ~RunBits{0} >> (SCAN_RUN - count);
    if (assets_changed_) doubtful |= assets_.users_of_changed(&meshes_[first], &materials_[first], count);
    for (std::uint32_t bit = 0; !all_bounded_ && bit < count; ++bit)
      doubtful |= RunBits{bounds_.unbounded(first + bit)} << bit;

    for_each_bit(displaced, [&](std::uint32_t bit) {
      displaced_.add_before(ids_[first + bit], first + bit);
      displaced_.add_now(instances.ids[first + bit], first + bit);
    });
    for_each_bit(moved & ~displaced, [&](std::uint32_t bit) {
      changes_.push_back({first + bit, first + bit, Change::Kind::moved});
      change_numbers_[first + bit] = static_cast<std::uint32_t>(changes_.size());
      ++moved_count_;
    });
    for_each_bit(doubtful & ~moved & ~displaced,
                 [&](std::uint32_t bit) { note(frame, first + bit, first + bit); });
  }
}

Change::Kind InstanceTracker::first_difference_in(const FrameInputs& frame, std::uint32_t before,
                                                  std::uint32_t now) const {
  using enum Change::Kind;
  const Instances& instances = frame.instances;
  if (before == NO_SLOT) return added;
  if (now == NO_SLOT) return removed;
  if (block_holding(frame.blocks, now) == ANONYMOUS_BLOCK) return unknown;
  if (!same_bits(instances.models.address(now), models_[before])) return moved;
  if (instances.meshes[now] != meshes_[before]) return mesh;
  if (const std::uint32_t material_now = instances.materials[now]; material_now == materials_[before]) {
    if (assets_.change_of(frame, meshes_[before], material_now)) return asset;
  } else if (assets_.change_of_mesh(frame, meshes_[before], material_now) ||
             !assets_.cast_alike(frame, materials_[before], material_now)) {
    return material;
  }
  // What could be anywhere is never taken to have stayed the same.
  if (bounds_.unbounded(before)) return unknown;
  return instances.layers[now] != layers_[before] ? layers : harmless;
}

void InstanceTracker::note(const FrameInputs& frame, std::uint32_t before, std::uint32_t now) {
  const Change& change = changes_.emplace_back(Change{before, now, first_difference_in(frame, before, now)});
  if (before != NO_SLOT) change_numbers_[before] = static_cast<std::uint32_t>(changes_.size());
  if (change.kind == Change::Kind::moved ||
      (change.kind == Change::Kind::asset && cause(frame, change).reason == Reason::vertices_rewritten)) {
    ++moved_count_;
  }
}

void InstanceTracker::update_bounds(const FrameInputs& frame) {
  const auto count = static_cast<std::uint32_t>(changes_.size());
  if (count <= MOST_DEPARTURES) {
    departures_.resize(count);
    for (std::uint32_t index = 0; index < count; ++index) {
      departures_.layers[index] = 0;
      if (changes_[index].before != NO_SLOT) departures_.copy_entry(bounds_, changes_[index].before, index);
    }
  }

  std::uint32_t remaining = count;
  while (remaining > 0 && changes_[remaining - 1].now == NO_SLOT) --remaining;
  bounds_.resize(frame.instances.count);
  // Every unbounded instance is among the changes.
  all_bounded_ = arrivals_.compute(frame, {changes_, &Change::now}, remaining, bounds_);
  for (std::uint32_t index = 0; moved_count_ < remaining && index < remaining; ++index) {
    if (changes_[index].kind == Change::Kind::harmless) arrivals_.layers[index] = 0;
  }
}

void InstanceTracker::finish(const FrameInputs& frame) {
  if (assets_changed_) assets_.finish(frame);
  keep_blocks(frame.blocks);
  if (changes_.empty()) return;

  const Instances instances = frame.instances;
  for (const Change& change : changes_) {
    if (change.before != NO_SLOT) change_numbers_[change.before] = 0;
  }
  if (instances.count != ids_.size()) {
    resize_with_room(models_, instances.count);
    for (auto* values : {&meshes_, &materials_, &layers_, &ids_, &change_numbers_})
      resize_with_room(*values, instances.count);
  }
  for (const Change& change : changes_) {
    const std::uint32_t slot = change.now;
    if (slot == NO_SLOT) break;
    models_[slot] = instances.models[slot];
    meshes_[slot] = instances.meshes[slot];
    materials_[slot] = instances.materials[slot];
    layers_[slot] = instances.layers[slot];
    ids_[slot] = instances.ids[slot];
  }
  changes_.clear();
}

void InstanceTracker::keep_blocks(const Blocks& blocks) {
  blocks_.resize(blocks.count);
  for (std::uint32_t index = 0; index < blocks.count; ++index) blocks_[index] = block_state(blocks, index);
}

FaceSet InstanceTracker::faces_left(const ViewVolume& light) const {
  return changes_.size() <= MOST_DEPARTURES ? reached_faces(departures_, light) : light.faces;
}

Cause InstanceTracker::any_cause(const FrameInputs& frame, const Change& change) const {
  const std::uint32_t id = change.now != NO_SLOT ? frame.instances.ids[change.now] : ids_[change.before];
  switch (change.kind) {
    case Change::Kind::added:
      return {Reason::instance_added, id};
    case Change::Kind::removed:
      return {Reason::instance_removed, id};
    case Change::Kind::moved:
      if (const auto block = block_holding(frame.blocks, change.now))
        return {Reason::block_rewritten, *block};
      return {Reason::instance_moved, id};
    case Change::Kind::mesh:
      return {Reason::mesh_swapped, id};
    case Change::Kind::material:
      return {Reason::material_swapped, id};
    case Change::Kind::layers:
      return {Reason::layers_changed, id};
    case Change::Kind::asset:
      if (const Cause cause =
              assets_.change_of(frame, meshes_[change.before], materials_[change.before]).value_or(Cause{});
          cause.reason != Reason::unknown_state) {
        return cause;
      }
      break;
    case Change::Kind::harmless:
    case Change::Kind::unknown:
      break;
  }
  return unknown_state_of(Unknown::instance, id);
}

PackedRect InstanceTracker::footprint_before(std::uint32_t slot, const ViewVolume& light,
                                             std::uint32_t face) const {
  return footprint(&models_[slot], &assets_.bounds_before(meshes_[slot]), light, face);
}

std::size_t InstanceTracker::bytes_kept() const {
  return assets_.bytes_kept() + bounds_.bytes_kept() + arrivals_.bytes_kept() + departures_.bytes_kept() +
         displaced_.bytes_kept() +
         heap_bytes(blocks_, models_, meshes_, materials_, layers_, ids_, changes_, change_numbers_);
}

}  // namespace shadow_cache
