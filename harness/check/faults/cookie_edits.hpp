// Ways to mislead the cookie system about a frame, as planted faults.
#pragma once

#include <functional>

#include "scene/world_state.hpp"

namespace shadowbench {

/// Gives the frame that the cookie system is shown. Each view gets its own copy, so it may keep state.
using CookieEdit = std::function<WorldState(WorldState)>;

/// A texture never seems to get new pixels, so no component projects them.
CookieEdit frozen_cookie_pixels();
/// Asking for a fill also whitens the layer below, which may be another feature's.
CookieEdit leaking_cookie_fills();
/// A light that is cleared, or loses its component, goes on showing its layer.
CookieEdit uncleared_cookies();

}  // namespace shadowbench
