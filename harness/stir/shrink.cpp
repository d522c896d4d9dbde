#include <utility>

#include "io/errors.hpp"
#include "stir/remove_runs.hpp"
#include "stir/stirred_scene.hpp"

namespace shadowbench {
namespace {

/// Takes out frames from `first` up to `end` with their steps. Those of the scene's own must be its last.
StirredScene without_frames(StirredScene scene, std::uint32_t first, std::uint32_t end) {
  std::erase_if(scene.steps,
                [&](const StirredStep& step) { return step.frame >= first && step.frame < end; });
  for (StirredStep& step : scene.steps) step.frame -= step.frame >= end ? end - first : 0;
  scene.own_frames = std::min(scene.own_frames, first);
  scene.frames -= end - first;
  return scene;
}

class StirShrinker {
 public:
  StirShrinker(StirredScene& scene, const ScenarioTrial& fails, const std::function<bool()>& may_go_on)
      : best_(scene), fails_(fails), may_go_on_(may_go_on) {}

  ShrinkOutcome run() {
    // Most failures need only their last frames, and each frame of a large model is slow to play.
    for (const std::uint32_t kept : {1U, 2U, 4U, 12U}) {
      if (best_.frames > best_.own_frames + kept - 1 && best_.frames > kept + 1)
        attempt(without_frames(best_, 1, best_.frames - kept));
    }
    while (remove_stirred_frames() || remove_own_frames() || remove_steps()) {
    }
    return outcome_;
  }

 private:
  /// Keeps the candidate, which is smaller, if it loads and still fails.
  bool attempt(StirredScene candidate) {
    outcome_.minimal = outcome_.minimal && may_go_on_();
    if (!outcome_.minimal) return false;
    std::optional<std::uint32_t> frame;
    try {
      const std::shared_ptr<const Scenario> scenario = candidate.load();
      ++outcome_.trials;
      frame = fails_(scenario);
    } catch (const InputError&) {
      // Such as a step that edits what a dropped one added.
      return false;
    }
    if (!frame) return false;
    candidate.end_after(*frame);
    best_ = std::move(candidate);
    return true;
  }

  bool remove_stirred_frames() {
    return remove_runs(
        [this] { return std::max(best_.frames - best_.own_frames, 1U) - 1; },
        [this](std::size_t first, std::size_t end) {
          return attempt(without_frames(best_, best_.own_frames + static_cast<std::uint32_t>(first),
                                        best_.own_frames + static_cast<std::uint32_t>(end)));
        });
  }

  bool remove_own_frames() {
    return best_.own_frames > 1 && !best_.steps.empty() &&
           attempt(without_frames(best_, 1, best_.own_frames));
  }

  /// Keeps time as it is, for a failure that needs the frames and not their edits.
  bool remove_steps() {
    return remove_runs([this] { return best_.steps.size(); },
                       [this](std::size_t first, std::size_t end) {
                         StirredScene candidate = best_;
                         const auto start = candidate.steps.begin();
                         candidate.steps.erase(start + static_cast<std::ptrdiff_t>(first),
                                               start + static_cast<std::ptrdiff_t>(end));
                         return attempt(std::move(candidate));
                       });
  }

  StirredScene& best_;
  const ScenarioTrial& fails_;
  const std::function<bool()>& may_go_on_;
  ShrinkOutcome outcome_{.minimal = true};
};

}  // namespace

ShrinkOutcome shrink(StirredScene& scene, const ScenarioTrial& fails,
                     const std::function<bool()>& may_go_on) {
  return StirShrinker(scene, fails, may_go_on).run();
}

}  // namespace shadowbench
