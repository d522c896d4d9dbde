#pragma once

#include <utility>

#include <shadow_cache/plan.hpp>

#include "scene/frame_views.hpp"

namespace shadowbench {

/// Whether the rectangle has texels, all of them in the window.
inline bool lies_in(const shadow_cache::Rect& rect, const shadow_cache::Rect& window) {
  return !rect.empty() && rect.x >= window.x && rect.y >= window.y &&
         std::uint64_t{rect.x} + rect.width <= window.x + window.width &&
         std::uint64_t{rect.y} + rect.height <= window.y + window.height;
}

/// Throws the PolicyError that says what is out of range in a redraw.
[[noreturn]] void refuse_redraw(const FrameViews& views, const shadow_cache::Plan& plan, std::size_t index);
void validate_casters(const WorldState& state, const shadow_cache::Plan& plan);

/// Calls `visit(position, redraw, its tile, its projection)` for each redraw. Throws PolicyError if the plan
/// names a light, view, face, texel or slot that it may not, before visiting a redraw that does.
template <class Visit>
void for_each_valid_redraw(const FrameViews& views, const shadow_cache::Plan& plan, Visit visit) {
  using shadow_cache::Operation;
  const WorldState& state = views.state();
  const Operation last_operation = plan.lists_casters ? Operation::restore : Operation::redraw;
  const std::uint64_t casters = plan.lists_casters ? plan.casters.size() : ~std::uint64_t{0};
  const std::size_t lights = state.lights.size();
  std::uint64_t light = ~std::uint64_t{0};
  ViewGroup row;
  for (std::uint32_t index = 0; index < plan.redraws.size(); ++index) {
    const shadow_cache::Redraw& redraw = plan.redraws[index];
    if (redraw.operation > last_operation ||
        std::uint64_t{redraw.first_caster} + redraw.caster_count > casters) [[unlikely]]
      refuse_redraw(views, plan, index);
    shadow_cache::Tile tile;
    shadow_cache::Projection projection = shadow_cache::Projection::perspective;
    bool valid = false;
    if (redraw.light < lights) {
      if (std::exchange(light, redraw.light) != redraw.light)
        row = views.shows_rows() ? views_of(state, state.lights[light]) : ViewGroup();
      tile = row.tile(redraw.face);
      valid = row.has_tiles() && redraw.face < row.count && lies_in(redraw.rect, tile.whole());
    } else if (redraw.light - lights < views.views().size()) {
      const shadow_cache::View& view = views.views()[redraw.light - lights];
      tile = view.tile;
      projection = view.projection;
      valid = view.wanted != 0 && redraw.face == 0 && lies_in(redraw.rect, view.window);
    }
    if (!valid) [[unlikely]]
      refuse_redraw(views, plan, index);
    visit(index, redraw, tile, projection);
  }
  if (plan.lists_casters) validate_casters(state, plan);
}

}  // namespace shadowbench
