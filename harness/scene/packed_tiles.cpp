#include "scene/packed_tiles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <shadow_cache/camera_culling.hpp>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "scene/frame_views.hpp"
#include "scene/limits.hpp"

namespace shadowbench {
namespace {

using shadow_cache::Tile;

bool camera_needs(const WorldState& state, const LightState& light, const shadow_cache::CameraView& camera) {
  if (light.sun || !state.camera || !state.camera->cull_lights) return true;
  if (!sees_sphere(camera, {light.position.x, light.position.y, light.position.z}, light.range)) return false;
  // The smallest tile has the widest margin for filtering, so this holds for whichever the light has.
  return light.kind == LightKind::point ||
         sees_view(camera, views_of(state, light).view(0, {.size = scene_limits::LEAST_CASCADE_SIZE}));
}

shadow_cache::TileRequest request_of(const WorldState& state, const Packing& packing, const LightState& light,
                                     const shadow_cache::CameraView& camera) {
  constexpr std::uint32_t LEAST_AUTO_SIZE = 16;
  shadow_cache::TileRequest request = {.light = light.id,
                                       .faces = face_count(light),
                                       .priority = light_priority(light, camera),
                                       .wanted = camera_needs(state, light, camera) ? 1U : 0U};
  if (const std::optional<std::uint32_t> size = fixed_size(light, packing, state.atlas)) {
    request.size = request.least_size = *size;
    return request;
  }
  // Sixteen of these fill the atlas, so any one light fits.
  const std::uint32_t most = packing.size / 4;
  request.least_size = std::min(LEAST_AUTO_SIZE, most);
  request.size = light.sun ? std::clamp(std::bit_ceil(camera.height), request.least_size, most)
                           : size_on_screen(camera, {light.position.x, light.position.y, light.position.z},
                                            light.range, request.least_size, most);
  return request;
}

std::string tile_text(const Tile& tile) {
  return fmt::format("{0} x {0} at ({1}, {2})", tile.size, tile.x, tile.y);
}

/// Empty if a light can be drawn in these tiles.
std::string fault_in_tiles(const LightState& light, std::span<const Tile> tiles, std::uint32_t side) {
  for (const Tile& tile : tiles) {
    if (tile.size != tiles[0].size)
      return fmt::format("has faces of {} and of {}, and needs all of one size or none", tiles[0].size,
                         tile.size);
    if (tile.size == 0) continue;
    if (tile.atlas != VIEW_ATLAS || tile.layer != 0)
      return fmt::format("has a tile in layer {} of atlas {}, and not in the packed one", tile.layer,
                         tile.atlas);
    if (tile.size > side || tile.x > side - tile.size || tile.y > side - tile.size)
      return fmt::format("has a tile of {}, which leaves the atlas of {}", tile_text(tile), side);
    if (light.sun && tile.size < scene_limits::LEAST_CASCADE_SIZE)
      return fmt::format("has cascades of {}, and the least is {}", tile.size,
                         scene_limits::LEAST_CASCADE_SIZE);
  }
  return "";
}

struct NamedTile {
  Tile tile;
  const LightState* light = nullptr;
};

/// Empty if no two overlap.
std::string overlap_in(std::vector<NamedTile> tiles) {
  std::ranges::stable_sort(tiles, {}, [](const NamedTile& named) { return named.tile.x; });
  for (auto one = tiles.begin(); one != tiles.end(); ++one) {
    const shadow_cache::Rect square = one->tile.in_layer(one->tile.whole());
    for (auto other = one + 1; other != tiles.end() && other->tile.x < square.x + square.width; ++other) {
      if (square.within(other->tile.in_layer(other->tile.whole())).empty()) continue;
      return fmt::format("light {}'s tile of {} overlaps light {}'s of {}", in_quotes(one->light->name),
                         tile_text(one->tile), in_quotes(other->light->name), tile_text(other->tile));
    }
  }
  return "";
}

}  // namespace

std::optional<std::uint32_t> fixed_size(const LightState& light, const Packing& packing,
                                        const shadow_cache::AtlasLayout& layout) {
  if (light.auto_size) return std::nullopt;
  if (light.sun) return light.sun->size;
  if (light.size > 0) return light.size;
  return packing.auto_sizes ? std::nullopt : std::optional(layout.face_size(light.kind));
}

float light_priority(const LightState& light, const shadow_cache::CameraView& camera) {
  if (light.sun) return std::numeric_limits<float>::max();
  if (!camera.exists()) return 0;
  const glm::dvec3 offset =
      glm::dvec3(light.position) - glm::dvec3(camera.position[0], camera.position[1], camera.position[2]);
  const double distance = std::sqrt(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z);
  return static_cast<float>(light.range / (distance + light.range));
}

void PackedTiles::update(const WorldState& state, const shadow_cache::CameraView& camera,
                         const TilePlacer& placer) {
  const Packing& packing = state.packing.value();
  requests_.clear();
  places_.clear();
  std::uint32_t faces = 0;
  for (const LightState& light : state.lights) {
    Place& place = places_.emplace_back(Place{static_cast<std::uint32_t>(requests_.size()), faces});
    if (light.has_map())
      place.faces = requests_.emplace_back(request_of(state, packing, light, camera)).faces;
    faces += place.faces;
  }
  const shadow_cache::TileFrame frame = {VIEW_ATLAS, packing.size, requests_};
  if (!placer) {
    tiles_.resize(faces);
    pack(state, frame);
    return;
  }
  tiles_.assign(faces, {});
  placer(frame, tiles_);
  validate(state);
}

void PackedTiles::pack(const WorldState& state, const shadow_cache::TileFrame& frame) {
  const Packing& packing = state.packing.value();
  const std::array settings = {packing.patience, state.atlas.point_size, state.atlas.spot_size};
  if (std::exchange(packer_settings_, settings) != settings)
    packer_ = shadow_cache::TilePacker(packing.patience);
  packer_.place(frame, tiles_);
  if (!packing.mirrored) return;
  for (Tile& tile : tiles_) {
    tile.x = packing.size - tile.size - tile.x;
    tile.y = packing.size - tile.size - tile.y;
  }
}

void PackedTiles::validate(const WorldState& state) {
  const auto refuse = [&state](const std::string& cause) {
    if (!cause.empty())
      throw PolicyError(fmt::format("the tiles for frame {} cannot be drawn: {}", state.frame, cause));
  };
  const bool may_overlap = tiles_ != disjoint_;
  std::vector<NamedTile> named;
  for (std::size_t position = 0; position < places_.size(); ++position) {
    const LightState& light = state.lights[position];
    const std::span<const Tile> tiles =
        std::span(tiles_).subspan(places_[position].first_tile, places_[position].faces);
    if (const std::string fault = fault_in_tiles(light, tiles, state.packing.value().size); !fault.empty())
      refuse(fmt::format("light {} {}", in_quotes(light.name), fault));
    for (const Tile& tile : tiles) {
      if (may_overlap && tile.size > 0) named.push_back({tile, &light});
    }
  }
  // The twin draws only what has tiles, so giving none would pass any check.
  if (std::ranges::none_of(tiles_, &Tile::size) &&
      std::ranges::any_of(requests_, &shadow_cache::TileRequest::wanted))
    refuse("a light is wanted, and the atlas is left empty");
  if (!may_overlap) return;
  refuse(overlap_in(std::move(named)));
  disjoint_ = tiles_;
}

std::span<const Tile> PackedTiles::of(std::uint32_t light) const {
  const Place& place = places_[light];
  if (place.faces == 0 || tiles_[place.first_tile].size == 0) return {};
  return std::span(tiles_).subspan(place.first_tile, place.faces);
}

}  // namespace shadowbench
