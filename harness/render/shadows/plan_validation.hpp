#pragma once

#include <shadow_cache/plan.hpp>

#include "scene/world_state.hpp"

namespace shadowbench {

inline bool lies_in_face(const shadow_cache::Rect& rect, std::uint32_t size) {
  return !rect.empty() && std::uint64_t{rect.x} + rect.width <= size &&
         std::uint64_t{rect.y} + rect.height <= size;
}

/// Throws the PolicyError that says what is out of range in a redraw.
[[noreturn]] void refuse_redraw(const WorldState& state, const shadow_cache::Plan& plan, std::size_t index);
void validate_casters(const WorldState& state, const shadow_cache::Plan& plan);

/// Calls `visit(position, redraw, its light's views)` for each redraw. Throws PolicyError if the plan names a
/// light, face, texel or slot that does not exist, before visiting a redraw that does.
template <class Visit>
void for_each_valid_redraw(const WorldState& state, const shadow_cache::Plan& plan, Visit visit) {
  using shadow_cache::Operation;
  const Operation last_operation = plan.lists_casters ? Operation::restore : Operation::redraw;
  const std::uint64_t casters = plan.lists_casters ? plan.casters.size() : ~std::uint64_t{0};
  std::uint64_t light = ~std::uint64_t{0};
  ViewGroup views;
  for (std::uint32_t index = 0; index < plan.redraws.size(); ++index) {
    const shadow_cache::Redraw& redraw = plan.redraws[index];
    if (redraw.light != light) {
      light = redraw.light;
      views = light < state.lights.size() ? views_of(state, state.lights[light]) : ViewGroup();
    }
    if (!views.has_tiles() || redraw.face >= views.count || !lies_in_face(redraw.rect, views.size) ||
        redraw.operation > last_operation ||
        std::uint64_t{redraw.first_caster} + redraw.caster_count > casters) [[unlikely]] {
      refuse_redraw(state, plan, index);
    }
    visit(index, redraw, views);
  }
  if (plan.lists_casters) validate_casters(state, plan);
}

}  // namespace shadowbench
