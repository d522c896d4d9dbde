// Holding the renderer to an independent reference, in tests. Link `reference` to use it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "render/light_maps.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

struct ReferenceVerdict {
  /// One line for each map that differs from the ray-cast one by more than a golden may.
  std::vector<std::string> mismatches;
  /// Texels in which the rays met a caster. If there are none, agreement shows nothing.
  std::uint64_t covered = 0;
};

/// Compares maps that `device` drew with those ray-cast from `state`, and adds to the verdict.
void hold_to_reference(std::span<const LightMap> maps, const WorldState& state, const DeviceInfo& device,
                       ReferenceVerdict& verdict);

/// Draws the scenario with no cache on each of `frames`, which ascend, and compares every map.
ReferenceVerdict compare_with_reference(Graphics& graphics, std::shared_ptr<const Scenario> scenario,
                                        std::span<const std::uint32_t> frames);

}  // namespace shadowbench
