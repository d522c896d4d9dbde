#include "check/atlas_picture.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "image/depth_pictures.hpp"

namespace shadowbench {
namespace {

/// One face of a map as users see it, but wrapped as its tile holds it.
DepthImage stored_face(const DepthImage& depths, const LightMap& map, std::uint32_t face) {
  const std::uint32_t size = depths.height;
  const shadow_cache::Cascade& cascade = map.faces[face].cascade;
  DepthImage stored(size, size);
  for (std::uint32_t y = 0; y < size; ++y) {
    for (std::uint32_t x = 0; x < size; ++x)
      stored.at((x + cascade.wrap_x) % size, (y + cascade.wrap_y) % size) = depths.at(face * size + x, y);
  }
  return stored;
}

}  // namespace

std::optional<ColorImage> atlas_picture(const FrameViews& views, std::span<const LightMap> maps,
                                        std::span<const shadow_cache::Redraw> redraws) {
  const WorldState& state = views.state();
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<TexelBox>> redrawn;
  for (const shadow_cache::Redraw& redraw : redraws) {
    if (redraw.operation == shadow_cache::Operation::redraw_static) continue;
    const auto [light, face] = views.face_of(redraw.light, redraw.face);
    redrawn[{state.lights[light].id, face}].push_back(
        {redraw.rect.x, redraw.rect.y, redraw.rect.width, redraw.rect.height});
  }

  const shadow_cache::AtlasShape shape = atlas_shapes(state)[VIEW_ATLAS];
  std::vector<PicturedTile> tiles;
  for (const LightMap& map : maps) {
    if (map.faces.front().view.tile.atlas != VIEW_ATLAS) continue;
    const DepthImage depths = user_depths(map);
    for (std::uint32_t face = 0; face < map.faces.size(); ++face) {
      const shadow_cache::Tile& tile = map.faces[face].view.tile;
      tiles.push_back({.light = map.light.name,
                       .face = face_name(map.light, face),
                       .x = tile.layer % shape.layers_per_row * shape.size + tile.x,
                       .y = tile.layer / shape.layers_per_row * shape.size + tile.y,
                       .depths = stored_face(depths, map, face),
                       .redrawn = std::move(redrawn[{map.light.id, face}])});
    }
  }
  if (tiles.empty()) return std::nullopt;
  return tiles_picture(shape.layers_per_row * shape.size, shape.rows * shape.size, tiles,
                       fmt::format("frame {}", state.frame));
}

}  // namespace shadowbench
