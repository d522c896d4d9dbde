#include "render/light_maps.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/buffer.hpp"
#include "render/shadows/face_view.hpp"
#include "render/shadows/shadow_pass.hpp"

namespace shadowbench {
namespace {

void copy_faces(VkCommandBuffer commands, const DeviceImage& atlas, const LightMap& map,
                const Buffer& target) {
  const std::uint32_t size = map.raw.height;
  std::vector<VkBufferImageCopy> faces;
  faces.reserve(map.faces.size());
  for (std::uint32_t face = 0; face < map.faces.size(); ++face) {
    const shadow_cache::Tile& tile = map.faces[face].view.tile;
    faces.push_back({.bufferOffset = VkDeviceSize{face} * size * size * sizeof(float),
                     .imageSubresource = atlas.layer(tile.layer),
                     .imageOffset = {static_cast<std::int32_t>(tile.x), static_cast<std::int32_t>(tile.y), 0},
                     .imageExtent = {size, size, 1}});
  }
  atlas.transition(commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  vkCmdCopyImageToBuffer(commands, atlas.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target.handle(),
                         static_cast<std::uint32_t>(faces.size()), faces.data());
  atlas.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, ATLAS_LAYOUT);
  make_visible_to_host(commands);
}

/// The cascade that a sheet is part of. It is worked out from the view, so that it says what was drawn.
shadow_cache::Cascade cascade_around(const shadow_cache::View& sheet) {
  const std::uint32_t size = sheet.tile.size;
  const glm::dvec3 right = glm_vector(sheet.axes.right);
  const glm::dvec3 down = glm_vector(sheet.axes.down);
  const double width = 2 / glm::length(right);
  // In the sheet's texels. A window that starts at 0 is the end of the cascade.
  const auto start = [size](std::uint32_t first, std::uint32_t count) {
    return first > 0 ? std::int64_t{first} : std::int64_t{count} - size;
  };
  const std::int64_t x = start(sheet.window.x, sheet.window.width);
  const std::int64_t y = start(sheet.window.y, sheet.window.height);
  const auto toward = [&](const glm::dvec3& axis, std::int64_t texel) {
    return axis / glm::dot(axis, axis) * (2.0 * static_cast<double>(texel) / size - 1);
  };
  const glm::dvec3 origin = glm_vector(sheet.origin) + toward(right, x) + toward(down, y);
  const auto unit = [](const glm::dvec3& axis) {
    const glm::vec3 scaled = glm::normalize(axis);
    return shadow_cache::Vec3{scaled.x, scaled.y, scaled.z};
  };
  return {.origin = {origin.x, origin.y, origin.z},
          .axes = {unit(right), unit(down), sheet.axes.forward},
          .width = static_cast<float>(width),
          .depth = sheet.far_plane,
          .tile = sheet.tile,
          .wrap_x = static_cast<std::uint32_t>((x + size) % size),
          .wrap_y = static_cast<std::uint32_t>((y + size) % size)};
}

}  // namespace

std::vector<LightMap> read_light_maps(const ShadowMaps& shadows, std::vector<LightMap> spare) {
  const Atlases& atlases = shadows.pass().atlases();
  Commands commands(atlases.device());
  Buffer readback(atlases.device(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer);
  std::vector<LightMap> maps;
  for (const PlacedFace& placed : shadows.views().faces()) {
    if (placed.face == 0) maps.push_back({.light = shadows.views().state().lights[placed.light]});
    MapFace& face = maps.back().faces.emplace_back(MapFace{.view = shadows.drawn_views(placed).front()});
    if (maps.back().light.sun) face.cascade = cascade_around(face.view);
  }
  for (std::size_t index = 0; index < maps.size(); ++index) {
    LightMap& map = maps[index];
    const shadow_cache::Tile& tile = map.faces.front().view.tile;
    const std::uint32_t size = tile.size;
    const std::uint32_t width = size * static_cast<std::uint32_t>(map.faces.size());
    const bool fits =
        index < spare.size() && spare[index].raw.width == width && spare[index].raw.height == size;
    map.raw = fits ? std::move(spare[index].raw) : Image<float>(width, size);
    readback.reserve(map.raw.pixels.size() * sizeof(float));
    commands.run(
        [&](VkCommandBuffer buffer) { copy_faces(buffer, atlases.image(tile.atlas), map, readback); });

    const float* texels = readback.mapped<float>();
    for (std::uint32_t x = 0; x < map.raw.width; x += size) {
      for (std::uint32_t y = 0; y < size; ++y, texels += size) std::copy_n(texels, size, &map.raw.at(x, y));
    }
  }
  return maps;
}

UserDepths::UserDepths(const LightMap& map) : map_(map) {
  if (map.light.sun) return;
  for (const MapFace& face : map.faces) {
    perspectives_.push_back(
        {AtlasEncoding(face.view.far_plane), 1 / glm::length(glm::dvec3(glm_vector(face.view.axes.right)))});
  }
}

float UserDepths::at(std::uint32_t x, std::uint32_t y) const {
  if (perspectives_.empty()) return std::clamp(1 - map_.unwrapped(x, y), 0.0F, 1.0F);
  const float stored = map_.raw.at(x, y);
  if (stored == AtlasEncoding::CLEARED) return 1;
  const std::uint32_t size = map_.raw.height;
  const Perspective& face = perspectives_[x / size];
  const auto slope = [&](std::uint32_t texel) {
    return ((2.0 * (texel % size) + 1) / size - 1) * face.half_width;
  };
  const double distance =
      face.encoding.axis_distance(stored) * std::sqrt(1 + slope(x) * slope(x) + slope(y) * slope(y));
  return static_cast<float>(std::clamp(distance / map_.faces[x / size].view.far_plane, 0.0, 1.0));
}

DepthImage user_depths(const LightMap& map) {
  const UserDepths texels(map);
  DepthImage depths(map.raw.width, map.raw.height);
  for (std::uint32_t y = 0; y < depths.height; ++y) {
    for (std::uint32_t x = 0; x < depths.width; ++x)
      depths.at(x, y) = map.faces[x / depths.height].wanted() ? texels.at(x, y) : 1;
  }
  return depths;
}

}  // namespace shadowbench
