#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "culling/bounds_table.hpp"
#include "culling/view_volume.hpp"
#include "precise/asset_tracker.hpp"
#include "precise/footprint.hpp"
#include "precise/id_matching.hpp"
#include "shadow_cache/scene_geometry.hpp"

namespace shadow_cache {

/// An instance that is not as it was on the previous frame.
struct Change {
  /// The first difference found. Layers are compared last, so `layers` means only those.
  enum class Kind : std::uint8_t {
    /// It casts as it did, from another slot or with another material.
    harmless,
    layers,
    added,
    removed,
    unknown,
    moved,
    mesh,
    material,
    asset
  };

  /// Its slots. Either may be NO_SLOT.
  std::uint32_t before = NO_SLOT;
  std::uint32_t now = NO_SLOT;
  Kind kind = Kind::harmless;
};

/// Finds the instances that cast differently than on the previous frame, and keeps every instance's bounds.
/// A frame is `find_changes`, then questions, then `finish`; or `restart` or `bound_only` alone.
class InstanceTracker {
 public:
  /// Takes the frame as it is, with nothing changed.
  void restart(const FrameInputs& frame);
  /// Works out `bounds` and keeps nothing else, so `find_changes` must wait for a restart.
  void bound_only(const FrameInputs& frame);
  void find_changes(const FrameInputs& frame);
  void finish(const FrameInputs& frame);

  /// By slot, on this frame.
  [[nodiscard]] const BoundsTable& bounds() const { return bounds_; }

  [[nodiscard]] std::span<const Change> changes() const { return changes_; }
  /// For each slot of the previous frame, one more than its position in `changes`, or 0.
  [[nodiscard]] const std::uint32_t* change_numbers() const { return change_numbers_.data(); }
  /// How many of the changes are to a matrix or to a mesh's vertices.
  [[nodiscard]] std::uint32_t moved_count() const { return moved_count_; }

  /// Where each change that is not harmless has left its instance, by position in `changes`.
  [[nodiscard]] const BoundsTable& arrivals() const { return arrivals_; }
  /// The faces that a changed instance may have reached on the previous frame.
  [[nodiscard]] FaceSet faces_left(const ViewVolume& light) const;

  /// Whether a light with this mask sees the instance just as it did.
  [[nodiscard]] bool casts_as_before(const FrameInputs& frame, const Change& change,
                                     std::uint32_t mask) const {
    return change.kind == Change::Kind::harmless ||
           (change.kind == Change::Kind::layers && (layers_[change.before] & mask) != 0 &&
            (frame.instances.layers[change.now] & mask) != 0);
  }
  [[nodiscard]] Cause cause(const FrameInputs& frame, const Change& change) const {
    if (change.kind == Change::Kind::moved && frame.blocks.count == 0)
      return {Reason::instance_moved, frame.instances.ids[change.now]};
    return any_cause(frame, change);
  }

  [[nodiscard]] static PackedRect footprint_now(const FrameInputs& frame, std::uint32_t slot,
                                                const ViewVolume& light, std::uint32_t face) {
    const std::uint32_t mesh = frame.instances.meshes[slot];
    return footprint(frame.instances.models.address(slot),
                     mesh < frame.meshes.count ? frame.meshes.bounds.address(mesh) : &UNKNOWN_BOX, light,
                     face);
  }
  [[nodiscard]] PackedRect footprint_before(std::uint32_t slot, const ViewVolume& light,
                                            std::uint32_t face) const;

  [[nodiscard]] std::size_t bytes_kept() const;

 private:
  /// What vouches for the matrices of a stretch of slots.
  enum class Trust : std::uint8_t { compare, unchanged, never };

  [[nodiscard]] Cause any_cause(const FrameInputs& frame, const Change& change) const;
  void scan(const FrameInputs& frame, std::uint32_t begin, std::uint32_t end, Trust trust);
  void scan_runs(const FrameInputs& frame, std::uint32_t begin, std::uint32_t end, Trust trust,
                 bool indices_differ);
  /// Ids first.
  [[nodiscard]] std::array<KeptColumn, 4> index_columns(const Instances& instances) const;
  [[nodiscard]] Change::Kind first_difference_in(const FrameInputs& frame, std::uint32_t before,
                                                 std::uint32_t now) const;
  void note(const FrameInputs& frame, std::uint32_t before, std::uint32_t now);
  void update_bounds(const FrameInputs& frame);
  void keep_blocks(const Blocks& blocks);

  // The previous frame, until `finish`.
  AssetTracker assets_;
  std::vector<BlockState> blocks_;
  std::vector<Matrix> models_;
  std::vector<std::uint32_t> meshes_;
  std::vector<std::uint32_t> materials_;
  std::vector<std::uint32_t> layers_;
  std::vector<std::uint32_t> ids_;

  BoundsTable bounds_;
  bool all_bounded_ = true;

  bool was_still_ = true;
  bool assets_changed_ = false;
  IdMatching displaced_;
  std::vector<Change> changes_;
  std::vector<std::uint32_t> change_numbers_;
  std::uint32_t moved_count_ = 0;
  BoundsTable arrivals_;
  BoundsTable departures_;
};

}  // namespace shadow_cache
