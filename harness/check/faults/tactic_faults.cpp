#include "check/faults/tactic_faults.hpp"

#include <algorithm>
#include <map>

#include "check/faults/fault_wrappers.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::Operation;
using shadow_cache::Plan;
using shadow_cache::Redraw;
using shadow_cache::Tactic;

/// A light's tactic on this frame, and on the last one on which it was not `keep`.
struct LightTactics {
  Tactic now = Tactic::keep;
  Tactic before = Tactic::rebuild;
};

/// A redraw that it leaves empty is dropped.
using TacticMistake = std::function<void(LightTactics, Redraw&)>;

PlantedFault tactic_fault(const FaultDescription& description, const TacticMistake& mistake) {
  const FaultyAnswer answer = [mistake, latest = std::map<std::pair<bool, std::uint32_t>, LightTactics>()](
                                  shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) mutable {
    plan = inner.plan(frame);
    const std::span<const Tactic> tactics = inner.tactics();
    if (tactics.empty()) return;
    const auto tactics_of = [&](std::uint32_t light) -> LightTactics& {
      const bool is_view = light >= frame.lights.count;
      return latest[{is_view,
                     is_view ? frame.views.entries[light - frame.lights.count].id : frame.lights.ids[light]}];
    };
    for (std::uint32_t light = 0; light < tactics.size(); ++light) {
      LightTactics& known = tactics_of(light);
      known = {tactics[light], known.now == Tactic::keep ? known.before : known.now};
    }
    for (Redraw& redraw : plan.redraws) mistake(tactics_of(redraw.light), redraw);
    std::erase_if(plan.redraws, [](const Redraw& redraw) { return redraw.rect.empty(); });
  };
  return misanswered(description, answer);
}

TacticMistake dropped_if(bool (*dropped)(LightTactics, const Redraw&)) {
  return [dropped](LightTactics light, Redraw& redraw) {
    if (dropped(light, redraw)) redraw.rect = {};
  };
}

bool redraws_in_part(Tactic tactic) {
  return tactic == Tactic::rectangles || tactic == Tactic::one_rectangle;
}

/// A caster that moved again after a pause stays out of the static layer for twice that pause. This takes it
/// to be in the layer after the usual few frames, and so no longer draws it on top.
class EarlySettling {
 public:
  void operator()(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
    plan = inner.plan(frame);
    follow(frame.instances);
    if (inner.tactics().empty()) return;
    for (Redraw& redraw : plan.redraws) {
      if (redraw.operation == Operation::redraw_static || !redraws_in_part(inner.tactics()[redraw.light]))
        continue;
      const auto casters = std::span(plan.casters).subspan(redraw.first_caster, redraw.caster_count);
      const auto left_out = std::ranges::remove_if(casters, [&](std::uint32_t slot) {
        const Mover& mover = movers_.at(frame.instances.ids[slot]);
        return mover.still_for >= SETTLE_FRAMES && mover.still_for < 2 * mover.last_pause;
      });
      redraw.caster_count -= static_cast<std::uint32_t>(left_out.size());
    }
  }

 private:
  static constexpr std::uint32_t SETTLE_FRAMES = 4;
  static constexpr std::uint32_t LONGEST_PAUSE = 128;

  struct Mover {
    shadow_cache::Matrix model{};
    std::uint32_t still_for = LONGEST_PAUSE;
    std::uint32_t last_pause = 0;
  };

  void follow(const shadow_cache::Instances& instances) {
    for (std::uint32_t slot = 0; slot < instances.count; ++slot) {
      const shadow_cache::Matrix model = instances.models[slot];
      Mover& mover = movers_.try_emplace(instances.ids[slot], Mover{model}).first->second;
      ++mover.still_for;
      if (mover.model != model) mover = {model, 0, mover.still_for > LONGEST_PAUSE ? 0 : mover.still_for};
    }
  }

  /// By id.
  std::map<std::uint32_t, Mover> movers_;
};

}  // namespace

std::vector<PlantedFault> tactic_faults() {
  using enum Tactic;
  return {
      tactic_fault({"crowd-one-rectangle", "redraws half of a face's one rectangle", "precise"},
                   [](LightTactics light, Redraw& redraw) {
                     if (light.now == one_rectangle && redraw.operation != Operation::redraw_static)
                       redraw.rect.width /= 2;
                   }),
      tactic_fault({"crowd-whole-faces", "redraws whole faces, but not one that was just left", "precise"},
                   dropped_if([](LightTactics light, const Redraw& redraw) {
                     return light.now == whole_faces && redraw.caster_count == 0;
                   })),
      tactic_fault({"crowd-untracked", "while untracked, skips a face that just went blank", "precise"},
                   dropped_if([](LightTactics light, const Redraw& redraw) {
                     return light.now == untracked && redraw.caster_count == 0;
                   })),
      tactic_fault({"crowd-resume", "draws nothing on the frame that resumes tracking", "precise"},
                   dropped_if([](LightTactics light, const Redraw&) { return light.now == resume; })),
      tactic_fault({"crowd-new-tactic", "skips the first frame under a new tactic", "precise"},
                   dropped_if([](LightTactics light, const Redraw&) {
                     return light.now != light.before && light.now != rebuild && light.before != rebuild;
                   })),
      tactic_fault({"crowd-after-faces", "skips the first rectangles after whole faces", "precise"},
                   dropped_if([](LightTactics light, const Redraw&) {
                     return light.before == whole_faces && redraws_in_part(light.now);
                   })),
      tactic_fault({"crowd-after-resume", "skips the first rectangles after tracking resumes", "precise"},
                   dropped_if([](LightTactics light, const Redraw&) {
                     return light.before == resume && redraws_in_part(light.now);
                   })),
      tactic_fault({"crowd-static-layer", "trusts the static layer after whole faces", "layered"},
                   dropped_if([](LightTactics light, const Redraw& redraw) {
                     return light.before == whole_faces && redraw.operation == Operation::redraw_static;
                   })),
      misanswered({"static-back-off", "takes a caster that keeps pausing for a settled one", "layered"},
                  EarlySettling()),
  };
}

}  // namespace shadowbench
