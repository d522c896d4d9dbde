// How a check stirs a scene, and what it keeps of a failure.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "check/twin.hpp"
#include "stir/stirred_scene.hpp"

namespace shadowbench {

struct Stirring {
  /// What to play: the scene's own frames, then the stirred ones if it has any.
  std::shared_ptr<const Scenario> played;
  std::optional<StirredScene> scene;
  /// What was left out, as ScenarioResult::skipped has it. Empty if nothing was.
  std::string skipped;
};

/// Stirs the scenario if it needs it and can be.
Stirring stirring_for(const std::shared_ptr<const Scenario>& scenario, bool allow_outside_files);

/// Saves the scene up to the failure, and then as little of it as still fails in the same way.
void save_stirred_failure(Graphics& graphics, AtlasComparer& comparer, StirredScene scene,
                          const Contender& contender, const Failure& failure);

}  // namespace shadowbench
