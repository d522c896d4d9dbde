#include "precise/static_layer.hpp"

#include <algorithm>

#include "views/view_changes.hpp"

namespace shadow_cache {

void StaticLayerPlanner::restart(std::uint32_t instance_count) {
  rests_.assign(instance_count, {.since = frame_number_ - LONGEST_PAUSE});
}

void StaticLayerPlanner::follow(std::span<const Change> changes, std::uint32_t instance_count) {
  ++frame_number_;
  first_copy_ = NO_COPY;
  either_way_.clear();
  if (changes.empty()) return;
  resize_with_room(changed_rests_, changes.size());
  std::ranges::transform(changes, changed_rests_.begin(), [this](const Change& change) -> Rest {
    if (change.before == NO_SLOT) return {frame_number_};
    const Rest rest = rests_[change.before];
    if (change.kind == Change::Kind::harmless) return rest;
    const std::uint32_t pause = frame_number_ - rest.since;
    return {frame_number_,
            pause > LONGEST_PAUSE ? SETTLE_FRAMES : std::max(rest.frames_to_settle, 2 * pause)};
  });
  resize_with_room(rests_, instance_count);
  for (std::size_t index = 0; index < changes.size(); ++index) {
    if (changes[index].now != NO_SLOT) rests_[changes[index].now] = changed_rests_[index];
  }
}

void StaticLayerPlanner::bake_settled(TrackedView& view) const {
  for (TrackedView::Caster& caster : view.casters) {
    if (caster.baked) continue;
    const Rest& rest = rests_[caster.slot];
    if (frame_number_ - rest.since < rest.frames_to_settle) continue;
    caster.baked = true;
    view.static_dirty.add(caster.rect, 0);
  }
}

void StaticLayerPlanner::restore(PackedRect rect, TrackedView& view, Plan& plan) {
  const bool under_baked = view.list_casters(rect, TrackedView::Listed::unbaked, plan);
  const bool up_to_date =
      view.static_dirty.entries().empty() && rect.within(view.static_dirty.held()) == rect;
  if (!under_baked) {
    if (up_to_date) either_way_.push_back(plan.redraws.size() - 1);
    return;
  }
  first_copy_ = std::min(first_copy_, plan.redraws.size() - 1);
  plan.redraws.back().operation = Operation::restore;
  if (up_to_date) return;

  const Redraw restoring = plan.redraws.back();
  plan.redraws.pop_back();
  const auto redraw_static = [&](const Rect& stale) {
    plan.redraws.push_back(
        {restoring.light, restoring.face, stale, Operation::redraw_static, {Reason::static_layer}});
    view.list_casters(PackedRect::of(stale), TrackedView::Listed::baked, plan);
  };
  for_each_part_outside(view.view.window, view.static_dirty.held().unpacked(), redraw_static);
  for (const DirtyRects::Entry& stale : view.static_dirty.entries()) redraw_static(stale.rect.unpacked());
  view.static_dirty.hold(view.window);
  view.static_dirty.clear();
  plan.redraws.push_back(restoring);
}

void StaticLayerPlanner::take_back(std::size_t first_redraw) {
  if (first_copy_ >= first_redraw) first_copy_ = NO_COPY;
  while (!either_way_.empty() && either_way_.back() >= first_redraw) either_way_.pop_back();
}

void StaticLayerPlanner::finish(Plan& plan) {
  // Copies need barriers that clears do not. Once those are paid for, more copies spare the clears' command.
  if (first_copy_ == NO_COPY) return;
  for (const std::size_t index : either_way_) plan.redraws[index].operation = Operation::restore;
}

}  // namespace shadow_cache
