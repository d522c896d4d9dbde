// Reading shadow maps back from the device.
#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"
#include "render/shadow_renderer.hpp"

namespace shadowbench {

/// One light's row, its faces side by side.
struct LightMap {
  LightState light;
  /// The atlas's own values. Compare them bit for bit.
  Image<float> raw;
};

/// The map of every light that has one, in scene order.
std::vector<LightMap> read_light_maps(const ShadowRenderer& renderer, const WorldState& state);

/// The map as users see it.
DepthImage user_depths(const LightMap& map);

}  // namespace shadowbench
