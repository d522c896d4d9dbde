// Saying what a check left out, and why it tested nothing.
#pragma once

#include <string>
#include <vector>

#include "results/check_result.hpp"
#include "scene/scenario.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// A line for each of the steps, goldens and animation that --frames cuts off.
std::vector<std::string> cut_off_parts(const Scenario& scenario);

/// Why no edit to a caster could change a map on this frame. Empty if one could.
std::string why_nothing_is_seen(const WorldState& state);

/// Whether a map changed on the frames from `first`, which is at least 1, or an expectation or golden was
/// judged.
bool tested_anything(const ScenarioResult& entry, std::uint32_t first);

/// For a scenario that tested nothing. `last` is its last frame.
std::string untested_cause(const Scenario& scenario, const WorldState& last);

}  // namespace shadowbench
