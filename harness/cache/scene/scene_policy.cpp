#include "column_scan.hpp"
#include "shadow_cache/policy.hpp"
#include "shadow_cache/row_cache.hpp"
#include "shadow_cache/views.hpp"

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
    add_whole_windows(frame, {Reason::uncached}, plan_);
    return plan_;
  }

  [[nodiscard]] std::size_t bytes_kept() const override {
    return cache_.bytes_kept() + heap_bytes(plan_.redraws);
  }

  [[nodiscard]] Abilities abilities() const override { return {.views = true}; }

 private:
  ShadowRowCache cache_;
  Plan plan_;
};

}  // namespace

std::unique_ptr<Policy> make_scene_policy() {
  return std::make_unique<ScenePolicy>();
}

}  // namespace shadow_cache
