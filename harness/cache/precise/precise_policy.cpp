#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "precise/crowd_watch.hpp"
#include "precise/static_layer.hpp"
#include "precise/tracked_row.hpp"
#include "shadow_cache/policy.hpp"

namespace shadow_cache {
namespace {

/// The more of a light's casters change, the more of each face their rectangles cover, and the less it pays
/// to keep them apart. Both counts take a caster as often as it has faces.
Tactic tactic_for(std::size_t changed, std::size_t casters, const ViewVolume& light) {
  constexpr std::size_t ALWAYS_FEW = 16;
  if (light.size > PackedRect::MAX_SIZE) return Tactic::whole_faces;
  if (changed <= ALWAYS_FEW || changed * 100 <= casters * 14) return Tactic::rectangles;
  return changed * 100 <= casters * 30 ? Tactic::one_rectangle : Tactic::whole_faces;
}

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
    tactics_.resize(frame.lights.count);
    std::ranges::fill(tactics_, Tactic::keep);
    for (std::uint32_t atlas = 0; atlas < ATLAS_COUNT; ++atlas)
      rows_[atlas].resize(atlas_shape(frame.atlas, atlas).rows);

    if (!frame.complete) {
      for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
        add_whole_views(light, group, *everything, plan_);
        tactics_[light] = Tactic::rebuild;
      });
      add_whole_windows(frame, *everything, plan_);
      return plan_;
    }

    plan_.lists_casters = true;
    if (everything) {
      crowd_.reset();
      redraw_all(frame, Tactic::rebuild, *everything);
    } else if (crowd_.crowded()) {
      crowd_.compare_sample(frame);
      redraw_all(frame, crowd_.crowded() ? Tactic::untracked : Tactic::resume, {Reason::many_changes});
    } else {
      track(frame);
    }
    for (std::uint32_t index = 0; index < frame.views.count; ++index) {
      const View view = frame.views.entries[index];
      if (view.wanted == 0) continue;
      const ViewVolume volume(frame.views, ViewRun(frame.views, index));
      arrived_.select(instances_.bounds(), volume);
      arrived_.add_redraw({frame.lights.count + index, 0, view.window, Operation::redraw, {Reason::uncached}},
                          ViewRun(frame.views, index).face_of(index), instances_.bounds(), volume, plan_);
    }
    if (crowd_.crowded()) crowd_.take_sample(frame, plan_.casters);
    known_ = true;
    return plan_;
  }

  [[nodiscard]] std::size_t bytes_kept() const override {
    std::size_t bytes =
        instances_.bytes_kept() + arrived_.bytes_kept() + heap_bytes(plan_.redraws, plan_.casters, tactics_);
    for (const std::vector<TrackedRow>& rows : rows_) {
      bytes += heap_bytes(rows);
      for (const TrackedRow& row : rows) bytes += row.bytes_kept();
    }
    return bytes + (static_layer_ ? static_layer_->bytes_kept() : 0);
  }

  [[nodiscard]] std::span<const Tactic> tactics() const override { return tactics_; }

  [[nodiscard]] Abilities abilities() const override { return {.views = true}; }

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

  TrackedRow& row_of(const ViewGroup& group) {
    return rows_[group.atlas][static_cast<std::size_t>(group.row)];
  }

  void redraw_all(const FrameInputs& frame, Tactic tactic, Cause cause) {
    if (tactic == Tactic::untracked) {
      instances_.bound_only(frame);
    } else {
      instances_.restart(frame);
      if (static_layer_) static_layer_->restart(frame.instances.count);
    }
    for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
      TrackedRow& row = row_of(group);
      const std::optional<Cause> own_cause = row.visit(group, frame_number_);
      if (own_cause || tactic == Tactic::rebuild) row.forget(group);
      redraw_row(light, row, tactic, tactic == Tactic::rebuild ? cause : own_cause.value_or(cause));
    });
  }

  void redraw_row(std::uint32_t light, TrackedRow& row, Tactic tactic, Cause cause) {
    tactics_[light] = tactic;
    row.redraw(light, cause, instances_.bounds(), plan_);
  }

  void track(const FrameInputs& frame) {
    instances_.find_changes(frame);
    if (static_layer_) static_layer_->follow(instances_.changes(), frame.instances.count);
    counts_ = {.instances = frame.instances.count, .moved = instances_.moved_count()};
    for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
      TrackedRow& row = row_of(group);
      ++counts_.lights;
      if (const std::optional<Cause> cause = row.visit(group, frame_number_)) {
        row.forget(group);
        redraw_row(light, row, Tactic::rebuild, *cause);
        count_rebuilt(row);
      } else if (!instances_.changes().empty()) {
        follow_row(frame, light, row);
      }
    });
    if (static_layer_) static_layer_->finish(plan_);
    instances_.finish(frame);
    crowd_.count(counts_);
  }

  void count_rebuilt(const TrackedRow& row) {
    if (counts_.moved < CrowdWatch::LEAST_CROWD) return;
    const std::size_t casters = row.caster_count();
    counts_.in_view += casters;
    counts_.in_dirty_faces += casters;
    arrived_.select(instances_.arrivals(), row.volume);
    counts_.changed_in_view += arrived_.face_count();
  }

  void follow_row(const FrameInputs& frame, std::uint32_t light, TrackedRow& row) {
    arrived_.select(instances_.arrivals(), row.volume);
    const std::size_t changed = arrived_.face_count();
    const std::size_t casters = row.caster_count();
    counts_.in_view += casters;
    counts_.changed_in_view += changed;

    const Tactic tactic = tactic_for(changed, casters, row.volume);
    for_each_bit(row.follow(frame, instances_, arrived_, tactic, dirty_), [&](std::uint32_t face) {
      TrackedView& view = row.views[face];
      tactics_[light] = tactic;
      counts_.in_dirty_faces += view.casters.size();
      const bool layered = static_layer_ && tactic != Tactic::whole_faces;
      if (layered) static_layer_->bake_settled(view);
      for (const auto& [rect, change] : dirty_[face].entries()) {
        Redraw& redraw = plan_.redraws.emplace_back();
        redraw.light = light;
        redraw.face = face;
        redraw.rect = tactic == Tactic::whole_faces ? row.volume.whole_face() : rect.unpacked();
        redraw.cause = instances_.cause(frame, instances_.changes()[change]);
        if (layered) {
          static_layer_->restore(rect, view, plan_);
        } else {
          view.list_casters(rect, TrackedView::Listed::all, plan_);
        }
      }
    });
  }

  std::uint64_t frame_number_ = 0;
  /// Whether the previous frame was seen whole.
  bool known_ = false;
  AtlasLayout atlas_;
  float near_plane_ = 0;
  InstanceTracker instances_;
  std::array<std::vector<TrackedRow>, ATLAS_COUNT> rows_;
  std::optional<StaticLayerPlanner> static_layer_;
  CrowdWatch crowd_;

  CrowdWatch::Counts counts_;
  CasterList arrived_;
  FaceRects dirty_;
  std::vector<Tactic> tactics_;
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
