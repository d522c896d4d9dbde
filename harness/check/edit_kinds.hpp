#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "scene/scenario.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// Tells the kinds of edit from how one frame differs from the last, whether a step, motion or an animation
/// made them.
class EditWatcher {
 public:
  /// The scenario must outlive it.
  explicit EditWatcher(const Scenario& scenario) : script_(*scenario.script) {}

  /// Call it with every frame in turn. Gives any of "moves", "additions", "hiding", "removal", "swaps",
  /// "layers", "vertices", "cutouts", "lights", "camera" and "atlas"; none for the first.
  std::set<std::string_view> next(const WorldState& state);

 private:
  const Script& script_;
  std::optional<WorldState> previous_;
};

}  // namespace shadowbench
