#include <optional>
#include <utility>
#include <vector>

#include "column_scan.hpp"
#include "precise/static_layer.hpp"
#include "precise/tracked_row.hpp"
#include "shadow_cache/policy.hpp"

namespace shadow_cache {
namespace {

/// `precise`, and with a static layer, `layered`.
class PrecisePolicy final : public Policy {
 public:
  explicit PrecisePolicy(std::optional<StaticLayerPlanner> static_layer)
      : static_layer_(std::move(static_layer)) {}

  const Plan& plan(const FrameInputs& frame) override {
    plan_.clear();
    ++frame_number_;
    const std::optional<Cause> everything = cause_to_redraw_all(frame);
    // Until this frame is through, so that an exception leaves nothing half known.
    known_ = false;
    for (std::uint32_t atlas = 0; atlas < ATLAS_COUNT; ++atlas)
      rows_[atlas].resize(atlas_shape(frame.atlas, atlas).rows);

    if (!frame.complete) {
      for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
        add_whole_views(light, group, *everything, plan_);
      });
      return plan_;
    }

    if (everything) {
      instances_.restart(frame);
    } else {
      instances_.find_changes(frame);
    }
    plan_.lists_casters = true;
    for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
      plan_light(frame, light, group, everything);
    });
    instances_.finish(frame);
    known_ = true;
    return plan_;
  }

  [[nodiscard]] std::size_t bytes_kept() const override {
    std::size_t bytes = instances_.bytes_kept() + scratch_.departed.bytes_kept() +
                        scratch_.arrived.bytes_kept() + heap_bytes(plan_.redraws, plan_.casters);
    for (const std::vector<TrackedRow>& rows : rows_) {
      bytes += heap_bytes(rows);
      for (const TrackedRow& row : rows) bytes += row.casters.bytes_kept();
    }
    return bytes + (static_layer_ ? static_layer_->bytes_kept() : 0);
  }

 private:
  std::optional<Cause> cause_to_redraw_all(const FrameInputs& frame) {
    const AtlasLayout atlas = std::exchange(atlas_, frame.atlas);
    const float near_plane = std::exchange(near_plane_, frame.near_plane);
    if (frame_number_ == 1) return Cause{Reason::first_frame};
    if (!atlas.keeps_contents_in(frame.atlas) || near_plane != frame.near_plane)
      return Cause{Reason::atlas_resized};
    if (!known_ || !frame.complete) return Cause{Reason::unknown_state};
    return std::nullopt;
  }

  void plan_light(const FrameInputs& frame, std::uint32_t light, const ViewGroup& group,
                  const std::optional<Cause>& everything) {
    TrackedRow& row = rows_[group.atlas][static_cast<std::size_t>(group.row)];
    const std::optional<Cause> own_cause = row.visit(group, frame_number_);

    bool in_rectangles = false;
    if (everything || own_cause) {
      row.rebuild(group, instances_, everything ? *everything : *own_cause, dirty_);
    } else {
      if (!instances_.shifted_slots().empty()) row.shift_slots(instances_.shifted_slots());
      if (!instances_.any_changed()) return;
      in_rectangles = row.follow(frame, instances_, scratch_, dirty_);
    }

    for (std::uint32_t face = 0; face < group.count; ++face) {
      if (dirty_[face].empty()) continue;
      if (static_layer_ && in_rectangles) {
        static_layer_->add_face(frame, instances_, light, face, dirty_[face], row, plan_);
      } else {
        for (const auto& [rect, cause] : dirty_[face].entries()) {
          add_redraw({light, face, rect, Operation::redraw, cause}, row.casters.slots, row.casters.faces,
                     instances_.bounds(), row.view, plan_);
        }
      }
      dirty_[face].clear();
    }
  }

  std::uint64_t frame_number_ = 0;
  /// Whether the previous frame was seen whole.
  bool known_ = false;
  AtlasLayout atlas_;
  float near_plane_ = 0;
  InstanceTracker instances_;
  std::array<std::vector<TrackedRow>, ATLAS_COUNT> rows_;
  std::optional<StaticLayerPlanner> static_layer_;

  TrackedRow::Scratch scratch_;
  FaceRects dirty_;
  Plan plan_;
};

}  // namespace

std::unique_ptr<Policy> make_precise_policy() {
  return std::make_unique<PrecisePolicy>(std::nullopt);
}

std::unique_ptr<Policy> make_layered_policy() {
  return std::make_unique<PrecisePolicy>(StaticLayerPlanner());
}

}  // namespace shadow_cache
