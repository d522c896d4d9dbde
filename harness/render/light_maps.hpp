// Reading shadow maps back from the device.
#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"
#include "render/playback.hpp"
#include "render/shadows/atlas_encoding.hpp"

namespace shadowbench {

/// How to read one face of a map.
struct MapFace {
  /// As it was drawn. A cascade has that of its first sheet.
  shadow_cache::View view;
  /// Of a sun alone.
  shadow_cache::Cascade cascade;

  [[nodiscard]] bool wanted() const { return view.wanted != 0; }
};

/// One light's faces side by side.
struct LightMap {
  LightState light;
  std::vector<MapFace> faces;
  /// The atlas's own values, in which a cascade wraps around. Compare them bit for bit.
  Image<float> raw;

  [[nodiscard]] Faces kind() const { return light.sun ? Faces::cascades : Faces::cube; }
  /// The raw value of a texel of the map as users see it.
  [[nodiscard]] float unwrapped(std::uint32_t x, std::uint32_t y) const {
    const std::uint32_t size = raw.height;
    const shadow_cache::Cascade& cascade = faces[x / size].cascade;
    return raw.at(x - x % size + (x + cascade.wrap_x) % size, (y + cascade.wrap_y) % size);
  }
};

/// The map of every light that has one on the latest frame drawn, in scene order. The memory of `spare` maps
/// is used again.
std::vector<LightMap> read_light_maps(const ShadowMaps& shadows, std::vector<LightMap> spare = {});

/// The map as users see it. A face that is not wanted is empty.
DepthImage user_depths(const LightMap& map);

/// The same, a texel at a time, with whatever a face that is not wanted holds.
class UserDepths {
 public:
  /// The map must outlive it.
  explicit UserDepths(const LightMap& map);
  [[nodiscard]] float at(std::uint32_t x, std::uint32_t y) const;

 private:
  struct Perspective {
    AtlasEncoding encoding;
    double half_width;
  };

  const LightMap& map_;
  /// By face, unless the light is a sun.
  std::vector<Perspective> perspectives_;
};

}  // namespace shadowbench
