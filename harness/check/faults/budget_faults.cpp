#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include <shadow_cache/views.hpp>

#include "check/faults/fault_wrappers.hpp"
#include "check/faults/packing_faults.hpp"
#include "scene/budget.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::LateView;
using shadow_cache::Plan;
using shadow_cache::Redraw;
using shadow_cache::View;

/// The ids of the views that a plan leaves late where they are.
std::set<std::uint32_t> waiting_in_place(const FrameInputs& frame, const Plan& plan) {
  std::set<std::uint32_t> ids;
  for (const LateView& late : plan.late) {
    if (late.drawn.same_geometry(view_of(frame, late.light, late.face))) ids.insert(late.drawn.id);
  }
  return ids;
}

bool is_for_casters(const Redraw& redraw) {
  return redraw.cause.reason >= shadow_cache::Reason::instance_moved &&
         redraw.cause.reason <= shadow_cache::Reason::block_rewritten;
}

FaultyAnswer forgetting_deferred_dirt() {
  return [waited = std::set<std::uint32_t>()](auto& inner, const FrameInputs& frame, Plan& plan) mutable {
    plan = inner.plan(frame);
    std::erase_if(plan.redraws, [&](const Redraw& redraw) {
      return is_for_casters(redraw) && waited.contains(view_of(frame, redraw.light, redraw.face).id);
    });
    waited = waiting_in_place(frame, plan);
  };
}

/// A view that has waited is redrawn only where the latest frame that dirtied it did.
class LastDirtOnly {
 public:
  void operator()(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
    if (!at_once_) at_once_ = shadow_cache::make_precise_policy();
    FrameInputs unlimited = frame;
    unlimited.budget = {};
    std::set<std::uint32_t> dirtied;
    for (const Redraw& redraw : at_once_->plan(unlimited).redraws) {
      const std::uint32_t id = view_of(frame, redraw.light, redraw.face).id;
      if (dirtied.insert(id).second) last_dirt_[id].clear();
      last_dirt_[id].push_back(redraw.rect);
    }
    plan = inner.plan(frame);
    for (const Redraw& redraw : std::exchange(plan.redraws, {})) {
      const std::uint32_t id = view_of(frame, redraw.light, redraw.face).id;
      if (!is_for_casters(redraw) || !waited_.contains(id) ||
          redraw.operation == shadow_cache::Operation::redraw_static) {
        plan.redraws.push_back(redraw);
        continue;
      }
      // One part alone, so that the fault spends no more than the policy did.
      shadow_cache::Rect largest;
      for (const shadow_cache::Rect& dirt : last_dirt_[id]) {
        if (dirt.within(redraw.rect).area() > largest.area()) largest = dirt.within(redraw.rect);
      }
      if (!largest.empty()) plan.redraws.emplace_back(redraw).rect = largest;
    }
    waited_ = waiting_in_place(frame, plan);
  }

 private:
  /// Shared only so that the answer can be copied, which happens before its first frame.
  std::shared_ptr<shadow_cache::Policy> at_once_;
  std::map<std::uint32_t, std::vector<shadow_cache::Rect>> last_dirt_;
  std::set<std::uint32_t> waited_;
};

/// The policy works to another budget than the frame's, and its ages are cut down to the allowed one.
FaultyAnswer misbudgeted(void (*edit)(Budget&)) {
  return [edit](auto& inner, const FrameInputs& frame, Plan& plan) {
    FrameInputs shown = frame;
    if (frame.budget.defers()) edit(shown.budget);
    plan = inner.plan(shown);
    for (LateView& late : plan.late) late.age = std::min(late.age, frame.budget.max_age);
  };
}

/// The last three faces of a point light that moved follow a frame after the first three. The plan says so.
class HalfOfAMove {
 public:
  void operator()(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
    plan = inner.plan(frame);
    if (!frame.budget.defers()) return;
    const std::set<std::uint32_t> owed = std::exchange(owed_, {});
    const std::map<std::uint32_t, View> before = std::exchange(drawn_, {});
    const auto follow = [&](std::uint32_t light, std::uint32_t face) {
      const View view = drawn_view(frame, plan, light, face);
      drawn_[view.id] = view;
      if (view.wanted == 0 || view.projection != shadow_cache::Projection::perspective) return;
      if (owed.contains(view.id)) redraw_whole(frame, light, face, plan);
      const auto old = before.find(view.id);
      if (shadow_cache::face_of_view_id(view.id) < 3 || old == before.end() ||
          old->second.tile != view.tile || old->second.same_geometry(view) || owed.contains(view.id))
        return;
      std::erase_if(plan.redraws,
                    [&](const Redraw& redraw) { return redraw.light == light && redraw.face == face; });
      plan.late.push_back({old->second, light, face, 1});
      owed_.insert(view.id);
    };
    for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
      for (std::uint32_t face = 0; face < group.count; ++face) follow(light, face);
    });
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) follow(frame.lights.count + entry, 0);
  }

 private:
  static void redraw_whole(const FrameInputs& frame, std::uint32_t light, std::uint32_t face, Plan& plan) {
    const View view = view_of(frame, light, face);
    Redraw redraw = {.light = light,
                     .face = face,
                     .rect = view.window,
                     .cause = {shadow_cache::Reason::light_moved, view.light},
                     .first_caster = static_cast<std::uint32_t>(plan.casters.size())};
    for (std::uint32_t slot = 0; plan.lists_casters && slot < frame.instances.count; ++slot) {
      if ((frame.instances.layers[slot] & view.caster_mask) != 0) plan.casters.push_back(slot);
    }
    redraw.caster_count = static_cast<std::uint32_t>(plan.casters.size()) - redraw.first_caster;
    plan.redraws.push_back(redraw);
  }

  /// By view id.
  std::map<std::uint32_t, View> drawn_;
  std::set<std::uint32_t> owed_;
};

void claim_new_matrices(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
  plan = inner.plan(frame);
  for (LateView& late : plan.late) late.drawn = view_of(frame, late.light, late.face);
}

}  // namespace

std::vector<PlantedFault> budget_faults() {
  return {
      misanswered({"budget-forgets", "forgets the dirt that it put off", "precise"},
                  forgetting_deferred_dirt()),
      misanswered({"budget-last-dirt", "keeps only the last frame's dirt for a view that waits", "precise"},
                  LastDirtOnly()),
      misanswered({"budget-starves", "lets a view wait past its deadline", "precise"},
                  misbudgeted([](Budget& budget) { budget.max_age = ~0U; })),
      misanswered({"budget-half-light", "updates half of a light that moved", "precise", false, true},
                  HalfOfAMove()),
      misanswered(
          {"budget-new-matrix", "gives the new matrix for a late map's old texels", "precise", false, true},
          claim_new_matrices),
      misanswered({"budget-overspends", "spends twice its budget", "precise", false, true},
                  misbudgeted([](Budget& budget) {
                    for (std::uint32_t* limit : {&budget.faces, &budget.draws})
                      *limit = std::max(*limit, *limit * 2);
                  })),
      misanswered({"budget-idles", "spends half of its budget with work waiting", "precise", false, true},
                  misbudgeted([](Budget& budget) {
                    for (std::uint32_t* limit : {&budget.faces, &budget.draws}) *limit -= *limit / 2;
                  })),
  };
}

}  // namespace shadowbench
