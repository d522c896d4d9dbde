#include "render/light_maps.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/buffer.hpp"
#include "render/shadows/shadow_pass.hpp"

namespace shadowbench {
namespace {

void copy_row(VkCommandBuffer commands, const DeviceImage& atlas, const LightMap& map, const Buffer& target) {
  const std::uint32_t size = map.raw.height;
  std::vector<VkBufferImageCopy> faces;
  faces.reserve(map.views.count);
  for (std::uint32_t face = 0; face < map.views.count; ++face) {
    faces.push_back({.bufferOffset = VkDeviceSize{face} * size * size * sizeof(float),
                     .imageSubresource = atlas.layer(map.views.tile(face).layer),
                     .imageExtent = {size, size, 1}});
  }
  atlas.transition(commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  vkCmdCopyImageToBuffer(commands, atlas.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target.handle(),
                         static_cast<std::uint32_t>(faces.size()), faces.data());
  atlas.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, ATLAS_LAYOUT);
  make_visible_to_host(commands);
}

}  // namespace

std::vector<LightMap> read_light_maps(const ShadowMaps& shadows, const WorldState& state) {
  const Atlases& atlases = shadows.pass().atlases();
  Commands commands(atlases.device());
  Buffer readback(atlases.device(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer);
  std::vector<LightMap> maps;
  for (const LightState& light : state.lights) {
    const ViewGroup views = views_of(state, light);
    if (!views.has_tiles()) continue;
    const std::uint32_t size = views.size;
    LightMap& map = maps.emplace_back(LightMap{light, views, {size * views.count, size}});
    readback.reserve(map.raw.pixels.size() * sizeof(float));
    commands.run(
        [&](VkCommandBuffer buffer) { copy_row(buffer, atlases.image(views.atlas), map, readback); });

    const float* texels = readback.mapped<float>();
    for (std::uint32_t x = 0; x < map.raw.width; x += size) {
      for (std::uint32_t y = 0; y < size; ++y, texels += size) std::copy_n(texels, size, &map.raw.at(x, y));
    }
  }
  return maps;
}

UserDepths::UserDepths(const LightMap& map)
    : map_(map), encoding_(map.views.geometry.far_plane), half_width_(map.views.half_width()) {}

float UserDepths::at(std::uint32_t x, std::uint32_t y) const {
  const float stored = map_.raw.at(x, y);
  if (stored == AtlasEncoding::CLEARED) return 1;
  const std::uint32_t size = map_.raw.height;
  const auto slope = [&](std::uint32_t texel) {
    return ((2.0 * (texel % size) + 1) / size - 1) * half_width_;
  };
  const double distance =
      encoding_.axis_distance(stored) * std::sqrt(1 + slope(x) * slope(x) + slope(y) * slope(y));
  return static_cast<float>(std::clamp(distance / map_.views.geometry.far_plane, 0.0, 1.0));
}

DepthImage user_depths(const LightMap& map) {
  const UserDepths texels(map);
  DepthImage depths(map.raw.width, map.raw.height);
  for (std::uint32_t y = 0; y < depths.height; ++y) {
    for (std::uint32_t x = 0; x < depths.width; ++x) depths.at(x, y) = texels.at(x, y);
  }
  return depths;
}

}  // namespace shadowbench
