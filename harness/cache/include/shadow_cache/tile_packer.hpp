// Gives lights their tiles in one square atlas. It is a helper: the policies know only the views.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "shadow_cache/tile_allocator.hpp"
#include "shadow_cache/tile_request.hpp"

namespace shadow_cache {

/// Follows the lights from frame to frame, and moves as little as it can, since a tile that moves is redrawn.
/// - A light gets all its faces or none, and only while it is wanted.
/// - Its tiles stay where they are until its size or number of faces changes, or it is evicted.
/// - Its size changes once it has been wanted, and has asked for the same other size, for `patience` frames
/// in
///   a row. If there is no room to grow, it keeps what it has.
/// - Only lights that are not wanted are evicted: the least recently wanted first, and only if that makes
/// room.
/// - When the wanted lights together ask for more than the atlas, the largest sizes are halved, as far as
///   each `least_size` allows.
class TilePacker {
 public:
  static constexpr std::uint32_t DEFAULT_PATIENCE = 8;

  explicit TilePacker(std::uint32_t patience = DEFAULT_PATIENCE) : patience_(patience) {}

  /// Call once a frame. `tiles` has `frame.faces()` entries, and gets a tile for each face of each request in
  /// turn, with a size of 0 where the light has none. A light that is not listed gives its tiles up, and so
  /// do all when the atlas's size changes. Throws std::invalid_argument with the cause, having changed
  /// nothing, for a size that is not a power of two, a repeated light, or too many faces.
  void place(const TileFrame& frame, std::span<Tile> tiles);

 private:
  struct Holder {
    std::uint32_t light = 0;
    std::uint32_t faces = 0;
    /// 0 while it has no tiles.
    std::uint32_t size = 0;
    /// What it asked for on the latest `asked_frames` frames.
    std::uint32_t asked_size = 0;
    std::uint32_t asked_frames = 0;
    std::uint64_t last_wanted = 0;
    std::array<std::array<std::uint16_t, 2>, MAX_LIGHT_TILES> corners{};
  };

  /// Puts `holders_` in the order of the requests.
  void match_holders(const TileFrame& frame);
  /// Notes what a light asks for, and says whether it is due new tiles.
  bool is_due(Holder& holder, const TileRequest& request, std::uint32_t size_cap) const;
  void serve(std::span<const TileRequest> requests);
  /// Gives a light tiles of this size in place of its own, or changes nothing.
  bool try_size(Holder& holder, std::uint32_t size);
  static void release_tiles(const Holder& holder, TileAllocator& from);

  std::uint32_t patience_;
  std::uint64_t frame_ = 0;
  TileAllocator allocator_{1};
  std::vector<Holder> holders_;
  /// These only save allocations. The lists hold places in `holders_`.
  TileAllocator trial_{1};
  std::vector<std::uint32_t> due_;
  std::vector<std::uint32_t> evictable_;
};

/// A face size that follows the size on screen of a light's sphere: a power of two from `least` to `most`,
/// which are powers of two themselves. It does not change when the camera turns, and is `most` without one.
std::uint32_t size_on_screen(const CameraView& camera, const Vec3& center, float range, std::uint32_t least,
                             std::uint32_t most);

}  // namespace shadow_cache
