#include <vector>

#include "column_scan.hpp"
#include "shadow_cache/policy.hpp"
#include "shadow_cache/row_cache.hpp"
#include "shadow_cache/views.hpp"
#include "views/view_changes.hpp"

namespace shadow_cache {
namespace {

class ScenePolicy final : public Policy {
 public:
  const Plan& plan(const FrameInputs& frame) override {
    plan_.clear();
    const StaleRows& stale = cache_.stale_rows(frame);
    for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
      const auto& cause = stale.in_atlas(group.atlas)[static_cast<std::size_t>(group.row)];
      if (cause) add_whole_views(light, group, *cause, plan_);
    });
    if (frame.views.count > 0 || !views_.empty()) plan_views(frame, stale.geometry);
    return plan_;
  }

  [[nodiscard]] std::size_t bytes_kept() const override {
    return cache_.bytes_kept() + matching_.bytes_kept() + heap_bytes(plan_.redraws, views_, views_before_);
  }

  [[nodiscard]] Abilities abilities() const override { return {.views = true}; }

 private:
  struct HeldView {
    View view;
    /// The part of its window that is right, and why the rest is not.
    Rect held;
    Cause cause;
  };

  void plan_views(const FrameInputs& frame, const std::optional<Cause>& geometry) {
    views_.swap(views_before_);
    views_.clear();
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
      const View view = frame.views.entries[entry];
      HeldView now = {view, {}, {Reason::view_added, view.light}};
      // After an exception there are fewer views than ids.
      if (const auto found = matching_.find(view.id, entry); found && *found < views_before_.size()) {
        const HeldView& before = views_before_[*found];
        const std::optional<Cause> new_key = key_change(before.view, view);
        now = {view, new_key ? Rect{} : before.held.within(view.window), new_key.value_or(before.cause)};
      }
      if (geometry) now = {view, {}, *geometry};
      if (view.wanted != 0) {
        for_each_part_outside(view.window, now.held, [&](const Rect& part) {
          plan_.redraws.push_back({.light = frame.lights.count + entry, .rect = part, .cause = now.cause});
        });
        now = {view, view.window, {Reason::window_grew, view.light}};
      }
      views_.push_back(now);
    }
    matching_.keep(frame.views);
  }

  ShadowRowCache cache_;
  ViewMatching matching_;
  std::vector<HeldView> views_;
  std::vector<HeldView> views_before_;
  Plan plan_;
};

}  // namespace

std::unique_ptr<Policy> make_scene_policy() {
  return std::make_unique<ScenePolicy>();
}

}  // namespace shadow_cache
