#pragma once

#include <shadow_cache/plan.hpp>

#include "scene/world_state.hpp"

namespace shadowbench {

/// Throws PolicyError, naming the redraw and the cause, if the plan cannot be carried out on this frame.
void validate_plan(const WorldState& state, const shadow_cache::Plan& plan);

}  // namespace shadowbench
