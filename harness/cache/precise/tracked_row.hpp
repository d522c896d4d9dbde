#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "culling/caster_list.hpp"
#include "precise/tracked_view.hpp"
#include "shadow_cache/policy.hpp"

namespace shadow_cache {

using FaceRects = std::array<DirtyRects, MAX_GROUP_VIEWS>;

/// One row of an atlas as `precise` and `layered` follow it: its light, and its faces' casters.
class TrackedRow {
 public:
  /// Why all of the row must be redrawn, if it must. Frames count from 1; a row that was not visited on the
  /// one before had no owner.
  std::optional<Cause> visit(const ViewGroup& group, std::uint64_t frame_number);

  /// Takes the group's geometry, and knows nothing of what the row holds.
  void forget(const ViewGroup& group) {
    volume = ViewVolume(group);
    blank = 0;
  }

  /// Finds the casters afresh and plans whole faces, just as a pass without a cache would, but for faces that
  /// were blank and stay so.
  void redraw(std::uint32_t light, Cause cause, const BoundsTable& bounds, Plan& plan);

  /// Brings the casters up to date, and dirties where the changed ones were and are. `arrived` is selected
  /// from the tracker's arrivals. Returns the faces that it dirtied, whose entries in `dirty` it has written.
  FaceSet follow(const FrameInputs& frame, const InstanceTracker& instances, const CasterList& arrived,
                 Tactic tactic, FaceRects& dirty);

  /// Casters in all faces, counting one as often as it has faces.
  [[nodiscard]] std::size_t caster_count() const;
  [[nodiscard]] std::size_t bytes_kept() const;

  ViewVolume volume;
  std::array<TrackedView, MAX_GROUP_VIEWS> views;
  /// The faces that were last drawn with no caster.
  FaceSet blank = 0;

 private:
  void add_arrivals(const FrameInputs& frame, const InstanceTracker& instances, const CasterList& arrived,
                    bool measured, FaceRects& dirty);

  void deal_selected();

  /// The casters of the latest `redraw`. The views get them only once a change reaches the light, so that a
  /// moving light costs no more than it would without a cache.
  CasterList selected_;
  bool dealt_ = false;
  std::size_t selected_in_faces_ = 0;

  std::uint64_t visited_on_ = 0;
  std::optional<std::uint32_t> owner_;
  ViewGeometry geometry_;
};

}  // namespace shadow_cache
