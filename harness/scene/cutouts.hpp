// The alpha test on the CPU. It shares no code with the renderer's.
#pragma once

#include <cstdint>

#include "scene/world_state.hpp"

namespace shadowbench {

/// Whether an instance casts at a point of one of its triangles. `weights` are those of its three corners.
bool passes_alpha_test(const WorldState& state, std::uint32_t slot, std::uint32_t triangle,
                       glm::vec3 weights);

}  // namespace shadowbench
