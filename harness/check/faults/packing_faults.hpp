// Faults in how a policy uses a packed atlas, and a budget.
#pragma once

#include <vector>

#include "check/faults/fault_wrappers.hpp"

namespace shadowbench {

/// They strike where tiles move or lie side by side.
std::vector<PlantedFault> tile_faults();

/// They do nothing without a budget, or to a policy that keeps to none.
std::vector<PlantedFault> budget_faults();

}  // namespace shadowbench
