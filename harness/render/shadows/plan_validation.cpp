#include "render/shadows/plan_validation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

using shadow_cache::Operation;

std::string fault_in(const WorldState& state, const shadow_cache::Plan& plan,
                     const shadow_cache::Redraw& redraw) {
  if (redraw.light >= state.lights.size()) {
    return fmt::format("names light {}, and there are {}", redraw.light, state.lights.size());
  }
  const std::string light = printable(state.lights[redraw.light].name);
  const ViewGroup views = views_of(state, state.lights[redraw.light]);
  if (!views.has_tiles()) return fmt::format("names light \"{}\", which has no row", light);
  if (redraw.face >= views.count)
    return fmt::format("names face {}, and light \"{}\" has {}", redraw.face, light, views.count);
  if (const shadow_cache::Rect& rect = redraw.rect; !lies_in_face(rect, views.size)) {
    return fmt::format("has a rectangle of {} x {} at ({}, {}), which is empty or leaves its face of {} x {}",
                       rect.width, rect.height, rect.x, rect.y, views.size, views.size);
  }
  if (redraw.operation > Operation::restore) {
    return fmt::format("has the unknown operation {}", static_cast<std::uint32_t>(redraw.operation));
  }
  if (!plan.lists_casters) return "uses the static layer but lists no casters";
  return fmt::format("takes {} casters from {} on, and the plan lists {}", redraw.caster_count,
                     redraw.first_caster, plan.casters.size());
}

}  // namespace

void refuse_redraw(const WorldState& state, const shadow_cache::Plan& plan, std::size_t index) {
  throw PolicyError(fmt::format("the plan for frame {} is out of range: redraw {} {}", state.frame, index,
                                fault_in(state, plan, plan.redraws[index])));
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
