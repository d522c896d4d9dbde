// Faults in how a policy follows the camera and a sun's cascades.
#pragma once

#include <vector>

#include "check/faults/faults.hpp"

namespace shadowbench {

/// They strike views that are not wanted, levels of detail and generations.
std::vector<PlantedFault> camera_faults();

/// They strike orthographic views alone.
std::vector<PlantedFault> cascade_faults();

}  // namespace shadowbench
