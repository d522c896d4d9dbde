// Where each light's faces lie in a packed atlas.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <shadow_cache/tile_packer.hpp>

#include "scene/world_state.hpp"

namespace shadowbench {

/// The size that a light asks for in a packed atlas, unless that follows its size on screen.
std::optional<std::uint32_t> fixed_size(const LightState& light, const Packing& packing,
                                        const shadow_cache::AtlasLayout& layout);

/// Higher for a light that is larger on screen, and highest for a sun.
float light_priority(const LightState& light, const shadow_cache::CameraView& camera);

/// An allocator that takes the place of the library's.
using TilePlacer = std::function<void(const shadow_cache::TileFrame&, std::span<shadow_cache::Tile>)>;

class PackedTiles {
 public:
  /// `state` is packed. Throws PolicyError if `placer` gives tiles that cannot be drawn.
  void update(const WorldState& state, const shadow_cache::CameraView& camera, const TilePlacer& placer);

  /// For a position in the lights: a tile for each face, or none.
  [[nodiscard]] std::span<const shadow_cache::Tile> of(std::uint32_t light) const;
  /// For a light that casts shadows: whether the camera may need its map.
  [[nodiscard]] bool is_wanted(std::uint32_t light) const {
    return requests_[places_[light].request].wanted != 0;
  }

 private:
  struct Place {
    std::uint32_t request = 0;
    std::uint32_t first_tile = 0;
    std::uint32_t faces = 0;
  };

  void pack(const WorldState& state, const shadow_cache::TileFrame& frame);
  void validate(const WorldState& state);

  shadow_cache::TilePacker packer_;
  /// What the packer was made for: its patience, and the sizes of lights that give none.
  std::array<std::uint32_t, 3> packer_settings_{};
  std::vector<shadow_cache::TileRequest> requests_;
  std::vector<shadow_cache::Tile> tiles_;
  /// By position in the lights.
  std::vector<Place> places_;
  /// The latest tiles in which no two overlapped.
  std::vector<shadow_cache::Tile> disjoint_;
};

}  // namespace shadowbench
