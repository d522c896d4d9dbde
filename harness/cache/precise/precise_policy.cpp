#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "precise/crowd_watch.hpp"
#include "precise/group_tracker.hpp"
#include "precise/scheduler.hpp"
#include "shadow_cache/policy.hpp"

namespace shadow_cache {
namespace {

/// The more of a light's casters change, the more of each face their rectangles cover, and the less it pays
/// to keep them apart. Both counts take a caster as often as it has faces.
Tactic tactic_for(std::size_t changed, std::size_t casters, const ViewVolume& light, const Budget& budget) {
  constexpr std::size_t ALWAYS_FEW = 16;
  if (light.size > PackedRect::MAX_SIZE) return Tactic::whole_faces;
  if (changed <= ALWAYS_FEW || changed * 100 <= casters * 14) return Tactic::rectangles;
  // Only its rectangle tells that a caster is outside a sheet's window, and so must not use up the budget.
  const bool must_measure = light.shape == VolumeShape::prism && budget.defers();
  return must_measure || changed * 100 <= casters * 30 ? Tactic::one_rectangle : Tactic::whole_faces;
}

/// `precise`, and with a static layer, `layered`.
class PrecisePolicy final : public Policy {
 public:
  explicit PrecisePolicy(std::optional<StaticLayerPlanner> static_layer)
      : static_layer_(std::move(static_layer)) {}

  const Plan& plan(const FrameInputs& frame) override {
    plan_.clear();
    plan_.lists_casters = frame.complete;
    scheduler_.clear();
    const std::optional<Cause> everything = cause_to_redraw_all(frame);
    // Until this frame is through, so that an exception leaves nothing half known.
    if (std::exchange(previous_, Previous::interrupted) == Previous::interrupted) groups_ = {};
    tactics_.resize(std::size_t{frame.lights.count} + frame.views.count);
    std::ranges::fill(tactics_, Tactic::keep);

    const PlanWriter writer = {frame, instances_, static_layer_ ? &*static_layer_ : nullptr, plan_, tactics_};
    if (everything) {
      start_over(writer, *everything);
    } else if (crowd_.crowded()) {
      redraw_crowd(writer);
    } else {
      track(writer);
    }
    if (frame.budget.defers()) sort_redraws(plan_.redraws);
    if (crowd_.crowded()) crowd_.take_sample(frame, plan_.casters);
    previous_ = frame.complete ? Previous::complete : Previous::incomplete;
    return plan_;
  }

  [[nodiscard]] std::size_t bytes_kept() const override {
    return instances_.bytes_kept() + groups_.bytes_kept() + scheduler_.bytes_kept() + arrived_.bytes_kept() +
           heap_bytes(plan_.redraws, plan_.casters, plan_.late, tactics_) +
           (static_layer_ ? static_layer_->bytes_kept() : 0);
  }

  [[nodiscard]] std::span<const Tactic> tactics() const override { return tactics_; }

  [[nodiscard]] Abilities abilities() const override { return {.views = true, .budget = true}; }

 private:
  enum class Previous : std::uint8_t { none, interrupted, incomplete, complete };

  std::optional<Cause> cause_to_redraw_all(const FrameInputs& frame) {
    const AtlasLayout atlas = std::exchange(atlas_, frame.atlas);
    const float near_plane = std::exchange(near_plane_, frame.near_plane);
    if (previous_ == Previous::none) return Cause{Reason::first_frame};
    if (!atlas.keeps_contents_in(frame.atlas) || near_plane != frame.near_plane)
      return Cause{Reason::atlas_resized};
    if (previous_ != Previous::complete || !frame.complete) return Cause{Reason::unknown_state};
    return std::nullopt;
  }

  /// Calls `update(group)` for each group, and plans the work that the budget allows.
  template <class Update>
  void plan_groups(const PlanWriter& writer, Update update) {
    const bool defers = writer.frame.budget.defers();
    groups_.for_each(writer.frame, [&](TrackedGroup& group) {
      update(group);
      if ((group.waiting & group.wanted) != 0) plan_group(writer, group, defers);
    });
    if (defers) scheduler_.spend(writer);
  }

  [[gnu::noinline]] void plan_group(const PlanWriter& writer, TrackedGroup& group, bool defers) {
    if (defers) {
      scheduler_.add(group);
      return;
    }
    const bool rebuilt = group.known() == 0;
    writer.draw(group);
    if (rebuilt && counts_.moved >= CrowdWatch::LEAST_CROWD) count_rebuilt(group);
  }

  void restart_instances(const FrameInputs& frame) {
    instances_.restart(frame);
    if (static_layer_) static_layer_->restart(frame.instances.count);
  }

  void start_over(const PlanWriter& writer, Cause cause) {
    crowd_.reset();
    counts_ = {};
    if (writer.frame.complete) restart_instances(writer.frame);
    plan_groups(writer,
                [&](TrackedGroup& group) { group.start_over(cause, cause.reason == Reason::unknown_state); });
  }

  void redraw_crowd(const PlanWriter& writer) {
    // A budget is there to spare the device, which following the changes does best.
    if (writer.frame.budget.defers()) {
      start_over(writer, {Reason::unknown_state});
      return;
    }
    crowd_.compare_sample(writer.frame);
    const bool resuming = !crowd_.crowded();
    resuming ? restart_instances(writer.frame) : instances_.bound_only(writer.frame);
    plan_groups(writer, [&](TrackedGroup& group) {
      group.doubt({Reason::many_changes}, instances_.bounds(), resuming);
      for_each_bit(group.wanted, [&](std::uint32_t face) {
        tactics_[group.light_of(face)] = resuming ? Tactic::resume : Tactic::untracked;
      });
    });
  }

  void track(const PlanWriter& writer) {
    const FrameInputs& frame = writer.frame;
    instances_.find_changes(frame);
    if (static_layer_) static_layer_->follow(instances_.changes(), frame.instances.count);
    counts_ = {.instances = frame.instances.count, .moved = instances_.moved_count()};
    plan_groups(writer, [&](TrackedGroup& group) {
      ++counts_.lights;
      if (!instances_.changes().empty() && group.known() != 0) follow(frame, group);
    });
    if (static_layer_) static_layer_->finish(plan_);
    instances_.finish(frame);
    frame.budget.defers() ? crowd_.reset() : crowd_.count(counts_);
  }

  void count_rebuilt(TrackedGroup& group) {
    const std::size_t casters = group.caster_count();
    counts_.in_view += casters;
    counts_.in_dirty_faces += casters;
    arrived_.select(instances_.arrivals(), group.volume);
    counts_.changed_in_view += arrived_.face_count();
  }

  void follow(const FrameInputs& frame, TrackedGroup& group) {
    arrived_.select(instances_.arrivals(), group.volume);
    const std::size_t changed = arrived_.face_count();
    const std::size_t casters = group.caster_count();
    counts_.in_view += casters;
    counts_.changed_in_view += changed;
    const Tactic tactic = tactic_for(changed, casters, group.volume, frame.budget);
    for_each_bit(group.follow(frame, instances_, arrived_, tactic),
                 [&](std::uint32_t face) { counts_.in_dirty_faces += group.views[face].casters.size(); });
  }

  Previous previous_ = Previous::none;
  AtlasLayout atlas_;
  float near_plane_ = 0;
  InstanceTracker instances_;
  GroupTracker groups_;
  std::optional<StaticLayerPlanner> static_layer_;
  CrowdWatch crowd_;
  Scheduler scheduler_;

  CrowdWatch::Counts counts_;
  CasterList arrived_;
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
