#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "precise/tracked_group.hpp"
#include "views/view_changes.hpp"

namespace shadow_cache {

/// Ties a frame's rows and Views to what was known of them on the frame before.
class GroupTracker {
 public:
  /// Once a frame. Calls `visit(group)` for each, in the order of a plan, with its views up to date. The
  /// groups stay where they are until the next call.
  template <class Visit>
  void for_each(const FrameInputs& frame, Visit visit) {
    ++frame_number_;
    for (std::uint32_t atlas = 0; atlas < ATLAS_COUNT; ++atlas)
      rows_[atlas].resize(atlas_shape(frame.atlas, atlas).rows);
    for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& now) {
      Row& row = rows_[now.atlas][static_cast<std::size_t>(now.row)];
      const bool stayed =
          std::exchange(row.visited_on, frame_number_) + 1 == frame_number_ && row.owner == now.id;
      const ViewVolume& volume = row.group.volume;
      if (!stayed || row.geometry != now.geometry || volume.caster_mask != now.caster_mask ||
          volume.size != now.size || !volume.finite) {
        renew_row(row, now, stayed, frame.budget.defers());
      }
      row.group.light = light;
      visit(row.group);
    });
    if (frame.views.count == 0 && runs_.empty()) return;
    match_views(frame);
    for (const std::unique_ptr<TrackedGroup>& group : runs_) visit(*group);
  }

  [[nodiscard]] std::size_t bytes_kept() const;

 private:
  struct Row {
    /// Frames count from 2. A row that was not visited on the one before had no owner.
    std::uint64_t visited_on = 0;
    std::uint32_t owner = 0;
    ViewGeometry geometry;
    TrackedGroup group;
  };
  /// Where one of the Views is kept.
  struct Place {
    std::uint32_t run = 0;
    std::uint32_t face = 0;
  };

  static void renew_row(Row& row, const ViewGroup& now, bool stayed, bool defers);
  void match_views(const FrameInputs& frame);
  /// The previous frame's group, if the run that starts here has the same views and they cast alike.
  std::unique_ptr<TrackedGroup> same_run(const Views& views, std::uint32_t entry);
  std::unique_ptr<TrackedGroup> new_run(const Views& views, std::uint32_t entry);

  std::uint64_t frame_number_ = 1;
  std::array<std::vector<Row>, ATLAS_COUNT> rows_;

  ViewMatching matching_;
  std::vector<std::unique_ptr<TrackedGroup>> runs_;
  std::vector<std::unique_ptr<TrackedGroup>> runs_before_;
  /// Out of use, and kept for their storage.
  std::vector<std::unique_ptr<TrackedGroup>> spare_;
  std::vector<Place> places_;
  std::vector<Place> places_before_;
};

}  // namespace shadow_cache
