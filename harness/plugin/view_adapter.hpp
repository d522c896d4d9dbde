#pragma once

#include <memory>

#include <shadow_cache/policy.hpp>

namespace shadowbench {

/// The policy itself if it has Abilities::views, and otherwise one that plans the views for it.
///
/// The inner policy is shown no views. A light whose views are just the faces of a row is shown with that
/// row. Every other view is drawn uncached on every frame. So, once, is a face of a row whose generation
/// changed, or whose redraw was dropped while it was not wanted. Policy::uncached_views lists both kinds. A
/// row is described in one way, by itself or by views, for as long as the policy lives.
std::unique_ptr<shadow_cache::Policy> with_views(std::unique_ptr<shadow_cache::Policy> policy);

}  // namespace shadowbench
