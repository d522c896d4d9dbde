#include "render/shadows/plan_validation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

using shadow_cache::Operation;

std::string rectangle_text(const shadow_cache::Rect& rect) {
  return fmt::format("{} x {} at ({}, {})", rect.width, rect.height, rect.x, rect.y);
}

std::string fault_in_row(const FrameViews& views, const shadow_cache::Redraw& redraw) {
  const WorldState& state = views.state();
  const std::string light = printable(state.lights[redraw.light].name);
  const ViewGroup row = views_of(state, state.lights[redraw.light]);
  if (!views.shows_rows() || !row.has_tiles())
    return fmt::format("names light \"{}\", which has no row", light);
  if (redraw.face >= row.count)
    return fmt::format("names face {}, and light \"{}\" has {}", redraw.face, light, row.count);
  if (lies_in(redraw.rect, row.tile(0).whole())) return "";
  return fmt::format("has a rectangle of {}, which is empty or leaves its face of {} x {}",
                     rectangle_text(redraw.rect), row.size, row.size);
}

std::string fault_in_view(const FrameViews& views, const shadow_cache::Redraw& redraw) {
  const std::vector<LightState>& lights = views.state().lights;
  const std::size_t index = redraw.light - lights.size();
  if (views.views().empty())
    return fmt::format("names light {}, and there are {}", redraw.light, lights.size());
  if (index >= views.views().size()) {
    return fmt::format("names light {}, and there are {} lights and {} views", redraw.light, lights.size(),
                       views.views().size());
  }
  const shadow_cache::View& view = views.views()[index];
  const auto [light, face] = views.face_of(redraw.light, 0);
  const std::string name =
      fmt::format("view {} ({} {})", index, in_quotes(lights[light].name), face_name(lights[light], face));
  if (view.wanted == 0) return fmt::format("names {}, which is not wanted", name);
  if (redraw.face != 0)
    return fmt::format("names face {} of {}, and a view has only face 0", redraw.face, name);
  if (lies_in(redraw.rect, view.window)) return "";
  return fmt::format("has a rectangle of {}, which is empty or leaves the window of {}, {}",
                     rectangle_text(redraw.rect), name, rectangle_text(view.window));
}

std::string fault_in(const FrameViews& views, const shadow_cache::Plan& plan,
                     const shadow_cache::Redraw& redraw) {
  std::string misplaced =
      redraw.light < views.state().lights.size() ? fault_in_row(views, redraw) : fault_in_view(views, redraw);
  if (!misplaced.empty()) return misplaced;
  if (redraw.operation > Operation::restore) {
    return fmt::format("has the unknown operation {}", static_cast<std::uint32_t>(redraw.operation));
  }
  if (!plan.lists_casters) return "uses the static layer but lists no casters";
  return fmt::format("takes {} casters from {} on, and the plan lists {}", redraw.caster_count,
                     redraw.first_caster, plan.casters.size());
}

}  // namespace

void refuse_redraw(const FrameViews& views, const shadow_cache::Plan& plan, std::size_t index) {
  throw PolicyError(fmt::format("the plan for frame {} is out of range: redraw {} {}", views.state().frame,
                                index, fault_in(views, plan, plan.redraws[index])));
}

void validate_casters(const WorldState& state, const shadow_cache::Plan& plan) {
  // Without an early exit this vectorises: it runs in the timed span.
  const auto slots = static_cast<std::uint32_t>(state.casters.models.size());
  std::uint32_t outside = 0;
  for (const std::uint32_t slot : plan.casters) outside |= slot >= slots ? 1U : 0U;
  if (outside != 0) {
    throw PolicyError(
        fmt::format("the plan for frame {} is out of range: it lists slot {}, and there are {} instances",
                    state.frame, std::ranges::max(plan.casters), slots));
  }
}

}  // namespace shadowbench
