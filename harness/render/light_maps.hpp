// Reading shadow maps back from the device.
#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"
#include "render/playback.hpp"
#include "render/shadows/atlas_encoding.hpp"

namespace shadowbench {

/// One light's row, its faces side by side.
struct LightMap {
  LightState light;
  ViewGroup views;
  /// The atlas's own values. Compare them bit for bit.
  Image<float> raw;
};

/// The map of every light that has one, in scene order.
std::vector<LightMap> read_light_maps(const ShadowMaps& shadows, const WorldState& state);

/// The map as users see it.
DepthImage user_depths(const LightMap& map);

/// The same, a texel at a time.
class UserDepths {
 public:
  /// The map must outlive it.
  explicit UserDepths(const LightMap& map);
  [[nodiscard]] float at(std::uint32_t x, std::uint32_t y) const;

 private:
  const LightMap& map_;
  AtlasEncoding encoding_;
  double half_width_;
};

}  // namespace shadowbench
