#include "render/atlas_comparer.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "render/pipelines.hpp"
#include "render/shadows/shadow_pass.hpp"
#include "shaders/layouts.h"

namespace shadowbench {

namespace {

/// A software device runs the shader many times slower than the processor compares copies. Smaller faces cost
/// little either way, and keep the shader under test where there is no GPU.
constexpr std::uint32_t SMALLEST_COMPARED_ON_HOST = 32;

void copy_tile(VkCommandBuffer commands, const DeviceImage& atlas, const shadow_cache::Tile& tile,
               const Buffer& target, VkDeviceSize offset) {
  const VkBufferImageCopy copy{
      .bufferOffset = offset,
      .imageSubresource = atlas.layer(tile.layer),
      .imageOffset = {static_cast<std::int32_t>(tile.x), static_cast<std::int32_t>(tile.y), 0},
      .imageExtent = {tile.size, tile.size, 1}};
  vkCmdCopyImageToBuffer(commands, atlas.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target.handle(), 1,
                         &copy);
}

std::uint32_t differing_texels(const std::uint32_t* first, const std::uint32_t* second, std::size_t size) {
  std::uint32_t count = 0;
  for (std::size_t row = 0; row < size * size; row += size) {
    if (std::memcmp(first + row, second + row, size * sizeof(*first)) == 0) continue;
    for (std::size_t texel = row; texel < row + size; ++texel) count += first[texel] != second[texel] ? 1 : 0;
  }
  return count;
}

}  // namespace

class AtlasComparer::Pass {
 public:
  explicit Pass(Graphics& graphics)
      : pipelines_(graphics.pipelines()),
        is_software_(graphics.info().is_software()),
        commands_(graphics.device()),
        tiles_(graphics.device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::transfer),
        copies_(graphics.device(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer) {}

  std::vector<FaceDifference> compare(const Atlases& a, const Atlases& b, std::vector<PlacedFace> faces) {
    std::erase_if(faces, [](const PlacedFace& face) { return !face.wanted; });
    if (&a == &b || faces.empty()) return {};
    std::ranges::stable_sort(faces, {}, batch_of);
    const auto for_host = std::ranges::stable_partition(faces, [this](const PlacedFace& face) {
      return !is_software_ || face.tile.size < SMALLEST_COMPARED_ON_HOST;
    });
    std::vector<FaceDifference> differences;
    compare_on_device(a, b, {faces.begin(), for_host.begin()}, differences);
    for (std::span<const PlacedFace> left(for_host.begin(), for_host.end()); !left.empty();)
      left = left.subspan(compare_some_on_host(a, b, left, differences));
    std::ranges::sort(differences, {},
                      [](const FaceDifference& face) { return std::pair(face.light, face.face); });
    return differences;
  }

 private:
  void compare_on_device(const Atlases& a, const Atlases& b, std::span<const PlacedFace> faces,
                         std::vector<FaceDifference>& differences) {
    if (faces.empty()) return;
    tiles_.reserve(faces.size() * sizeof(shader::ComparedTile));
    auto* const tiles = tiles_.mapped<shader::ComparedTile>();
    std::ranges::transform(faces, tiles, [](const PlacedFace& face) {
      return shader::ComparedTile{face.tile.x, face.tile.y, face.tile.layer, 0};
    });

    commands_.run([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.compare);
      for (std::uint32_t first = 0, end = 0; first < faces.size(); first = end) {
        while (end < faces.size() && batch_of(faces[end]) == batch_of(faces[first])) ++end;
        const shadow_cache::Tile& tile = faces[first].tile;
        count_differences(commands, a.image(tile.atlas), b.image(tile.atlas), tile.size, first, end - first);
      }
    });

    for (std::size_t index = 0; index < faces.size(); ++index) {
      if (const std::uint32_t texels = tiles[index].differing; texels > 0)
        differences.push_back({faces[index].light, faces[index].face, texels});
    }
  }

  /// Takes the first faces, as many of one batch as stay in the processor's caches, and gives their number.
  std::size_t compare_some_on_host(const Atlases& a, const Atlases& b, std::span<const PlacedFace> faces,
                                   std::vector<FaceDifference>& differences) {
    constexpr std::size_t MOST_TEXELS = 1U << 19U;
    const shadow_cache::Tile& tile = faces.front().tile;
    const std::size_t area = std::size_t{tile.size} * tile.size;
    std::size_t count = 1;
    while (count < faces.size() && (count + 1) * area <= MOST_TEXELS &&
           batch_of(faces[count]) == batch_of(faces.front()))
      ++count;
    copies_.reserve(2 * count * area * sizeof(float));
    commands_.run([&](VkCommandBuffer commands) {
      VkDeviceSize offset = 0;
      for (const DeviceImage* atlas : {&a.image(tile.atlas), &b.image(tile.atlas)}) {
        atlas->transition(commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        for (const PlacedFace& face : faces.first(count)) {
          copy_tile(commands, *atlas, face.tile, copies_, offset);
          offset += area * sizeof(float);
        }
        atlas->transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, ATLAS_LAYOUT);
      }
      make_visible_to_host(commands);
    });
    const auto* const bits = copies_.mapped<std::uint32_t>();
    for (std::size_t index = 0; index < count; ++index) {
      if (const std::uint32_t texels =
              differing_texels(bits + index * area, bits + (count + index) * area, tile.size);
          texels > 0)
        differences.push_back({faces[index].light, faces[index].face, texels});
    }
    return count;
  }

  /// One dispatch compares the tiles of one size in one atlas.
  static std::pair<std::uint32_t, std::uint32_t> batch_of(const PlacedFace& face) {
    return {face.tile.atlas, face.tile.size};
  }

  void count_differences(VkCommandBuffer commands, const DeviceImage& a, const DeviceImage& b,
                         std::uint32_t size, std::uint32_t first_tile, std::uint32_t tiles) const {
    const std::uint32_t groups = (size + shader::COMPARE_GROUP_SIDE - 1) / shader::COMPARE_GROUP_SIDE;
    for (const DeviceImage* atlas : {&a, &b})
      atlas->transition(commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    pipelines_.compare_layout.bind(commands, 0,
                                   {tiles_, {a.view(), pipelines_.nearest}, {b.view(), pipelines_.nearest}});
    pipelines_.compare_layout.push(commands, std::array{first_tile, size});
    vkCmdDispatch(commands, groups, groups, tiles);
    for (const DeviceImage* atlas : {&a, &b})
      atlas->transition(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, ATLAS_LAYOUT);
    make_visible_to_host(commands);
  }

  const Pipelines& pipelines_;
  bool is_software_;
  Commands commands_;
  Buffer tiles_;
  Buffer copies_;
};

AtlasComparer::AtlasComparer(Graphics& graphics) : pass_(std::make_unique<Pass>(graphics)) {}

AtlasComparer::~AtlasComparer() = default;

std::vector<FaceDifference> AtlasComparer::compare(const ShadowMaps& a, const ShadowMaps& b) {
  return pass_->compare(a.pass().atlases(), b.pass().atlases(), a.views().faces());
}

}  // namespace shadowbench
