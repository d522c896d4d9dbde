#include "reference/reference.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <shadow_cache/policy.hpp>

#include "image/depth_comparison.hpp"
#include "reference/ray_caster.hpp"
#include "scene/world.hpp"

namespace shadowbench {

void hold_to_reference(std::span<const LightMap> maps, const WorldState& state, ReferenceVerdict& verdict) {
  const RayCaster rays(state);
  const DepthTolerance tolerance{
      .specks = std::ranges::count(state.materials, AlphaMode::mask, &MaterialSlot::alpha_mode) > 0};
  for (const LightMap& map : maps) {
    const DepthImage expected = rays.map(map.light);
    verdict.covered += std::ranges::count_if(expected.pixels, [](float depth) { return depth < 1; });
    const DepthComparison comparison = compare_depths(expected, user_depths(map), tolerance);
    if (comparison.matches()) continue;
    verdict.mismatches.push_back(
        fmt::format("frame {}, light {}: {}", state.frame, map.light.name, mismatch_text(comparison)));
  }
}

ReferenceVerdict compare_with_reference(Graphics& graphics, std::shared_ptr<const Scenario> scenario,
                                        std::span<const std::uint32_t> frames) {
  World world(std::move(scenario));
  SceneResources resources(graphics);
  ShadowRenderer renderer(graphics, resources, RecorderKind::direct);
  const auto redraw_all = shadow_cache::make_policy("none");
  ReferenceVerdict verdict;
  for (const std::uint32_t frame : frames) {
    while (world.state().frame < frame) world.advance();
    const WorldState& state = world.state();
    resources.sync(state);
    renderer.draw(state, redraw_all->plan(pass_inputs(state)));
    hold_to_reference(read_light_maps(renderer, state), state, verdict);
  }
  return verdict;
}

}  // namespace shadowbench
