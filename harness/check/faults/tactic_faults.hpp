// Faults that strike only under one of a policy's tactics, so that catching one proves the tactic was
// reached.
#pragma once

#include <vector>

#include "check/faults/faults.hpp"

namespace shadowbench {

/// None of them does anything to a policy that names no tactics. Those whose names begin with "crowd-" need
/// dozens of casters to show.
std::vector<PlantedFault> tactic_faults();

}  // namespace shadowbench
