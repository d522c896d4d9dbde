#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "culling/bounds_table.hpp"
#include "culling/footprint.hpp"
#include "precise/asset_tracker.hpp"
#include "shadow_cache/scene_geometry.hpp"

namespace shadow_cache {

/// Finds the instances that cast differently than on the previous frame, and keeps every instance's bounds.
///
/// A frame is `find_changes` or `restart`, then questions, then `finish`. In between, an instance that was
/// removed still has a slot, past the frame's own.
class InstanceTracker {
 public:
  /// Takes the frame as it is, with nothing changed.
  void restart(const FrameInputs& frame);
  void find_changes(const FrameInputs& frame);
  void finish(const FrameInputs& frame);

  /// For each slot of the previous frame, its slot now. Empty if no slot shifted.
  [[nodiscard]] std::span<const std::uint32_t> shifted_slots() const { return shifted_slots_; }

  [[nodiscard]] bool any_changed() const { return !changed_slots_.empty() || any_removed_; }
  /// Whether every instance changed. `changed_bounds` is then not computed: `bounds` says the same.
  [[nodiscard]] bool all_changed() const { return all_changed_; }
  [[nodiscard]] bool changed(std::uint32_t slot) const { return changes_[slot] != Change::none; }
  /// The position in `slots` of the first that changed, or their number. Not for a frame on which all did.
  [[nodiscard]] std::size_t first_changed(std::span<const std::uint32_t> slots) const;
  /// The changed instances that still exist, and their new bounds in the same order.
  [[nodiscard]] std::span<const std::uint32_t> changed_slots() const { return changed_slots_; }
  [[nodiscard]] const BoundsTable& changed_bounds() const { return changed_bounds_; }

  /// For a changed slot.
  [[nodiscard]] Cause cause(const FrameInputs& frame, std::uint32_t slot) const;
  /// Whether a changed slot changed only its layers, and is in this mask as it was before.
  [[nodiscard]] bool same_under_mask(const FrameInputs& frame, std::uint32_t slot, std::uint32_t mask) const;
  [[nodiscard]] bool still_for(std::uint32_t slot, std::uint32_t frames) const {
    return frame_number_ - changed_on_[slot] >= frames;
  }

  [[nodiscard]] Footprint footprint_before(std::uint32_t slot, const ViewVolume& light) const;
  [[nodiscard]] Footprint footprint_now(const FrameInputs& frame, std::uint32_t slot,
                                        const ViewVolume& light) const;
  [[nodiscard]] const BoundsTable& bounds() const { return bounds_; }

  [[nodiscard]] std::size_t bytes_kept() const;

 private:
  /// The first difference found in an instance. Layers are compared last, so `layers` means only those.
  enum class Change : std::uint8_t {
    none,
    added,
    removed,
    unknown,
    moved,
    block,
    mesh,
    material,
    asset,
    layers
  };

  void note(std::uint32_t slot, Change change);
  void note_run(std::uint32_t first, std::uint32_t last, Change change);
  void follow_ids(const Instances& instances);
  void compare_models(const FrameInputs& frame, bool slots_shifted);
  void compare_assets(const FrameInputs& frame, bool assets_changed);
  void update_bounds(const FrameInputs& frame, bool slots_shifted);
  void resize(std::size_t slots);

  AssetTracker assets_;
  std::vector<BlockState> blocks_;

  // By slot. Until `finish`, models, meshes and layers are the previous frame's.
  std::vector<Matrix> models_;
  std::vector<std::uint32_t> meshes_;
  std::vector<std::uint32_t> materials_;
  std::vector<std::uint32_t> layers_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::uint32_t> changed_on_;
  std::vector<Change> changes_;
  BoundsTable bounds_;

  std::vector<std::uint32_t> shifted_slots_;
  std::vector<std::uint32_t> changed_slots_;
  /// Where each run of changed matrices began, in ascending order. They only guide the next comparison.
  std::vector<std::uint32_t> run_starts_;
  std::vector<std::uint32_t> previous_run_starts_;
  /// Around every changed or removed slot. Engines tend to keep what moves together.
  std::uint32_t lowest_changed_ = 0;
  std::uint32_t highest_changed_ = 0;
  BoundsTable changed_bounds_;
  std::uint32_t frame_number_ = 0;
  bool any_removed_ = false;
  bool all_changed_ = false;
  bool all_bounded_ = true;
};

}  // namespace shadow_cache
