// Holds a policy to what a budget promises. It believes the twin and the plan's redraws, and nothing that the
// plan says of itself.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include <shadow_cache/culler.hpp>

#include "render/atlas_ages.hpp"
#include "results/budgets.hpp"
#include "scene/budget.hpp"
#include "scene/frame_views.hpp"

namespace shadowbench {

class BudgetAudit {
 public:
  struct Findings {
    Spending spent;
    /// The first promise that the frame breaks, in words that follow the policy's name. Empty if none.
    std::string broken;
  };

  /// Call once a frame, after a valid plan was carried out. `stale` has each face that differs from the
  /// twin's, in order. `uncached` is Policy::uncached_views(), for which the policy does not pay.
  Findings judge(const FrameViews& views, const shadow_cache::Plan& plan, std::span<const FaceLateness> stale,
                 std::span<const std::uint32_t> uncached);

 private:
  /// What a view's texels show.
  struct Shown {
    shadow_cache::View drawn;
    std::uint32_t age = 0;
    bool wanted = true;
  };
  /// A tile and a view's id.
  using ViewPlace = std::array<std::uint32_t, 6>;
  class Frame;

  std::map<ViewPlace, Shown> shown_;
  shadow_cache::AtlasLayout layout_;
  shadow_cache::Culler culler_;
};

}  // namespace shadowbench
