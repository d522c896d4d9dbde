// What an allocator of tiles is shown once a frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "shadow_cache/view.hpp"

namespace shadow_cache {

inline constexpr std::uint32_t MAX_LIGHT_TILES = 8;

/// One light's wish. It has the layout of its C counterpart, and never changes.
struct TileRequest {
  /// The light's id.
  std::uint32_t light = 0;
  /// From 1 to MAX_LIGHT_TILES: a cube's six, a spot's one, or a sun's cascades.
  std::uint32_t faces = 1;
  /// Powers of two: the size that it asks for, and the smallest that it takes in a crowded atlas.
  std::uint32_t size = 0;
  std::uint32_t least_size = 0;
  /// The higher is served first.
  float priority = 0;
  /// With 0, nothing needs its map on this frame.
  std::uint32_t wanted = 1;

  bool operator==(const TileRequest&) const = default;
};

struct TileFrame {
  /// Tile::atlas for every tile. The atlas has one layer.
  std::uint32_t atlas = 0;
  /// Texels along one side of the atlas: a power of two.
  std::uint32_t size = 0;
  std::span<const TileRequest> requests;

  [[nodiscard]] std::size_t faces() const {
    std::size_t count = 0;
    for (const TileRequest& request : requests) count += request.faces;
    return count;
  }
};

}  // namespace shadow_cache
