// Crowds that swell, thin, stop and start, which take a policy through its tactics.
#pragma once

#include <vector>

#include "soak/edits.hpp"

namespace shadowbench::soak {

/// A crowd under a point light and two spots, and a third spot far away that it never reaches.
void furnish_moving_crowd(Stage& stage, std::uint32_t members);

/// The edits for that scene.
std::vector<EditKind> crowd_edits();

}  // namespace shadowbench::soak
