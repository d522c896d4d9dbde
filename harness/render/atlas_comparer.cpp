#include "render/atlas_comparer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "render/pipelines.hpp"
#include "render/shadows/shadow_pass.hpp"
#include "shaders/layouts.h"

namespace shadowbench {

class AtlasComparer::Pass {
 public:
  explicit Pass(Graphics& graphics)
      : pipelines_(graphics.pipelines()),
        commands_(graphics.device()),
        tiles_(graphics.device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::transfer) {}

  std::vector<FaceDifference> compare(const Atlases& a, const Atlases& b, std::vector<PlacedFace> faces) {
    std::erase_if(faces, [](const PlacedFace& face) { return !face.wanted; });
    if (&a == &b || faces.empty()) return {};
    std::ranges::stable_sort(faces, {}, batch_of);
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

    std::vector<FaceDifference> differences;
    for (std::size_t index = 0; index < faces.size(); ++index) {
      if (const std::uint32_t texels = tiles[index].differing; texels > 0)
        differences.push_back({faces[index].light, faces[index].face, texels});
    }
    std::ranges::sort(differences, {},
                      [](const FaceDifference& face) { return std::pair(face.light, face.face); });
    return differences;
  }

 private:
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
  Commands commands_;
  Buffer tiles_;
};

AtlasComparer::AtlasComparer(Graphics& graphics) : pass_(std::make_unique<Pass>(graphics)) {}

AtlasComparer::~AtlasComparer() = default;

std::vector<FaceDifference> AtlasComparer::compare(const ShadowMaps& a, const ShadowMaps& b) {
  return pass_->compare(a.pass().atlases(), b.pass().atlases(), a.views().faces());
}

}  // namespace shadowbench
