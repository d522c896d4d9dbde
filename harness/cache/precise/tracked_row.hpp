#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "culling/caster_list.hpp"
#include "precise/dirty_rects.hpp"
#include "precise/instance_tracker.hpp"

namespace shadow_cache {

using FaceRects = std::array<DirtyRects, MAX_GROUP_VIEWS>;

/// One row of an atlas as `precise` and `layered` follow it: its light, and the casters in reach.
class TrackedRow {
 public:
  /// Lists that every row borrows while it follows a frame's changes.
  struct Scratch {
    CasterList departed;
    CasterList arrived;
  };

  /// Why the light's whole row must be redrawn, if it must. Frames count from 1; a row that was not visited
  /// on the one before had no owner.
  std::optional<Cause> visit(const ViewGroup& group, std::uint64_t frame_number);

  /// Finds the light's casters afresh and dirties all of its faces.
  void rebuild(const ViewGroup& group, const InstanceTracker& instances, Cause cause, FaceRects& dirty);

  /// Brings the casters up to date and dirties where the changed ones were and are. Returns false if so
  /// many changed that whole faces were dirtied instead.
  bool follow(const FrameInputs& frame, const InstanceTracker& instances, Scratch& scratch, FaceRects& dirty);

  void shift_slots(std::span<const std::uint32_t> slots_now);

  ViewVolume view;
  CasterList casters;
  /// Outside these, each face of the static layer holds exactly the casters that are marked as baked in it.
  FaceRects static_dirty;

 private:
  const CasterList& exchange_changed(const InstanceTracker& instances, Scratch& scratch);
  void dirty_whole_faces(const FrameInputs& frame, const InstanceTracker& instances,
                         const CasterList& changed, FaceRects& dirty);

  std::uint64_t visited_on_ = 0;
  std::optional<std::uint32_t> owner_;
  ViewGeometry geometry_;
};

/// Dirties the footprint's rectangle in each of `faces`.
void dirty_footprint(const Footprint& footprint, FaceSet faces, Cause cause, const ViewVolume& view,
                     FaceRects& dirty);

}  // namespace shadow_cache
