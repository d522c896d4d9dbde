#include "render/shadows/plan_validation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

using shadow_cache::Operation;

void validate_redraw(const WorldState& state, const shadow_cache::Plan& plan, std::size_t index) {
  const auto fail = [&](const std::string& cause) {
    throw PolicyError(
        fmt::format("the plan for frame {} is out of range: redraw {} {}", state.frame, index, cause));
  };
  const shadow_cache::Redraw& redraw = plan.redraws[index];
  if (redraw.light >= state.lights.size()) {
    fail(fmt::format("names light {}, and there are {}", redraw.light, state.lights.size()));
  }
  const LightState& light = state.lights[redraw.light];
  const ViewGroup views = views_of(state, light);
  if (!views.has_tiles()) fail(fmt::format("names light \"{}\", which has no row", printable(light.name)));
  if (redraw.face >= views.count) {
    fail(fmt::format("names face {}, and light \"{}\" has {}", redraw.face, printable(light.name),
                     views.count));
  }
  const shadow_cache::Rect& rect = redraw.rect;
  const std::uint32_t size = views.size;
  if (rect.empty() || std::uint64_t{rect.x} + rect.width > size ||
      std::uint64_t{rect.y} + rect.height > size) {
    fail(fmt::format("has a rectangle of {} x {} at ({}, {}), which is empty or leaves its face of {} x {}",
                     rect.width, rect.height, rect.x, rect.y, size, size));
  }
  if (redraw.operation > Operation::restore) {
    fail(fmt::format("has the unknown operation {}", static_cast<std::uint32_t>(redraw.operation)));
  }
  if (!plan.lists_casters && redraw.operation != Operation::redraw)
    fail("uses the static layer but lists no casters");
  if (plan.lists_casters && std::uint64_t{redraw.first_caster} + redraw.caster_count > plan.casters.size()) {
    fail(fmt::format("takes {} casters from {} on, and the plan lists {}", redraw.caster_count,
                     redraw.first_caster, plan.casters.size()));
  }
}

}  // namespace

void validate_plan(const WorldState& state, const shadow_cache::Plan& plan) {
  for (std::size_t index = 0; index < plan.redraws.size(); ++index) validate_redraw(state, plan, index);
  if (!plan.lists_casters) return;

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
