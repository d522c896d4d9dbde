#pragma once

#include <memory>

#include "shadow_cache/policy.hpp"

namespace shadow_cache {

std::unique_ptr<Policy> make_scene_policy();
std::unique_ptr<Policy> make_precise_policy();
std::unique_ptr<Policy> make_layered_policy();

/// Adds a redraw of every face of the light, with no casters listed.
void add_whole_row(const FrameInputs& frame, std::uint32_t light, Cause cause, Plan& plan);

}  // namespace shadow_cache
