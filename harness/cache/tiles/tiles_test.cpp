#include <algorithm>
#include <map>
#include <random>
#include <stdexcept>

#include <gmock/gmock.h>

#include "shadow_cache/tile_packer.hpp"

namespace shadow_cache {
namespace {

/// The texels of an atlas that are in use, kept without any of the allocator's ideas.
class TexelGrid {
 public:
  explicit TexelGrid(std::uint32_t side) : side_(side), used_(std::size_t{side} * side) {}

  /// Says whether the square is inside, and all its texels were the other way.
  bool mark(const Rect& square, bool used) {
    if (square.within({0, 0, side_, side_}) != square || count(square, used) > 0) return false;
    for (std::uint32_t y = 0; y < square.height; ++y)
      std::fill_n(&used_[index(square.x, square.y + y)], square.width, used ? 1 : 0);
    return true;
  }
  [[nodiscard]] std::uint64_t room_for(std::uint32_t size) const {
    std::uint64_t room = 0;
    for (std::uint32_t y = 0; y + size <= side_; y += size) {
      for (std::uint32_t x = 0; x + size <= side_; x += size)
        room += count({x, y, size, size}, true) == 0 ? 1 : 0;
    }
    return room;
  }

 private:
  [[nodiscard]] std::size_t index(std::uint32_t x, std::uint32_t y) const {
    return std::size_t{y} * side_ + x;
  }
  [[nodiscard]] std::int64_t count(const Rect& square, bool used) const {
    std::int64_t found = 0;
    for (std::uint32_t y = 0; y < square.height; ++y) {
      const char* const row = &used_[index(square.x, square.y + y)];
      found += std::count(row, row + square.width, used ? 1 : 0);
    }
    return found;
  }

  std::uint32_t side_;
  std::vector<char> used_;
};

TEST(TileAllocator, RefusesOnlyWhenNoSquareIsFreeAndGetsAllBack) {
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    TileAllocator allocator(16);
    TexelGrid grid(16);
    std::vector<Rect> held;
    for (int step = 0; step < 400; ++step) {
      const std::uint32_t size = 1U << random() % 6;
      ASSERT_EQ(allocator.room_for(size), grid.room_for(size));
      if (!held.empty() && random() % 4 == 0) {
        std::swap(held[random() % held.size()], held.back());
        allocator.release(held.back());
        grid.mark(held.back(), false);
        held.pop_back();
      } else if (const std::optional<Rect> square = allocator.allocate(size)) {
        ASSERT_EQ(*square, (Rect{square->x / size * size, square->y / size * size, size, size}));
        ASSERT_TRUE(grid.mark(held.emplace_back(*square), true));
      } else {
        ASSERT_EQ(grid.room_for(size), 0);
      }
    }
    for (const Rect& square : held) allocator.release(square);
    EXPECT_EQ(allocator.allocate(16), (Rect{0, 0, 16, 16}));
  }
}

TEST(TileAllocator, WastesNothingWhileNothingIsReleased) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    TileAllocator allocator(MAX_TILE_SIZE);
    for (int step = 0; step < 60; ++step) {
      const std::uint32_t size = MAX_TILE_SIZE >> (1 + random() % 4);
      const bool has_area = allocator.free_area() >= std::uint64_t{size} * size;
      ASSERT_EQ(allocator.allocate(size).has_value(), has_area);
    }
  }
}

TEST(TileAllocator, RefusesBadSizesAndSquares) {
  EXPECT_THROW(TileAllocator(48), std::invalid_argument);
  TileAllocator allocator(8);
  EXPECT_THROW(allocator.allocate(0), std::invalid_argument);
  ASSERT_EQ(allocator.allocate(4), (Rect{0, 0, 4, 4}));
  for (const Rect& square : {Rect{4, 0, 4, 4}, Rect{0, 0, 2, 2}, Rect{1, 0, 4, 4}, Rect{0, 0, 4, 2},
                             Rect{0, 0, 16, 16}, Rect{1U << 18U, 0, 4, 4}})
    EXPECT_THROW(allocator.release(square), std::invalid_argument);
  EXPECT_EQ(allocator.free_area(), 48);
}

using LightTiles = std::map<std::uint32_t, std::vector<Tile>>;

/// Only the lights that got tiles.
LightTiles packed_tiles(TilePacker& packer, std::uint32_t side, const std::vector<TileRequest>& requests) {
  const TileFrame frame{3, side, requests};
  std::vector<Tile> tiles(frame.faces());
  packer.place(frame, tiles);
  LightTiles by_light;
  auto next = tiles.begin();
  for (const TileRequest& request : requests) {
    for (std::uint32_t face = 0; face < request.faces; ++face, ++next) {
      if (next->size > 0) by_light[request.light].push_back(*next);
    }
  }
  return by_light;
}

void edit_requests(std::mt19937& random, std::vector<TileRequest>& requests, std::uint32_t new_light) {
  const std::uint32_t size = 1U << random() % 4;
  if (requests.size() < 12)
    requests.push_back(
        {new_light, std::array{1U, 4U, 6U}[random() % 3], size, size, static_cast<float>(random() % 3)});
  TileRequest& request = requests[random() % requests.size()];
  const auto edit = random() % 12;
  if (edit < 6) request.wanted ^= 1U;
  if (edit == 6) request.size = request.least_size = size;
  if (edit == 7) request = {request.light, request.faces, size, 1};
  if (edit == 8) std::swap(request, requests.back());
  if (edit == 9) requests.pop_back();
}

TEST(TilePacker, KeepsItsPromisesUnderRandomRequests) {
  constexpr std::uint32_t SIDE = 16;
  constexpr int PATIENCE = 3;
  int evictions = 0;
  int resizes = 0;
  int refusals = 0;
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    TilePacker packer(PATIENCE);
    std::vector<TileRequest> requests;
    LightTiles before;
    std::map<std::uint32_t, int> last_wanted;
    std::map<std::uint32_t, int> steady_since;
    for (int frame = 0; frame < 500; ++frame) {
      edit_requests(random, requests, frame);
      const LightTiles now = packed_tiles(packer, SIDE, requests);
      TexelGrid grid(SIDE);
      for (const auto& [light, tiles] : now) {
        for (const Tile& tile : tiles)
          ASSERT_TRUE(tile.size == tiles[0].size && grid.mark(tile.in_layer(tile.whole()), true));
      }
      int newest_evicted = -1;
      int oldest_kept = frame;
      for (const TileRequest& request : requests) {
        const std::uint32_t light = request.light;
        (request.wanted != 0 ? last_wanted : steady_since)[light] = frame;
        if (!now.contains(light)) {
          ASSERT_FALSE(request.wanted != 0 && before.contains(light));
          if (before.contains(light)) newest_evicted = std::max(newest_evicted, last_wanted[light]);
          refusals += static_cast<int>(request.wanted);
          continue;
        }
        ASSERT_EQ(now.at(light).size(), request.faces);
        oldest_kept = std::min(oldest_kept, last_wanted[light]);
        if (before.contains(light) && before.at(light) == now.at(light)) continue;
        ASSERT_TRUE(request.wanted != 0 && now.at(light)[0].size >= request.least_size);
        if (before.contains(light)) {
          ASSERT_NE(before.at(light)[0].size, now.at(light)[0].size);
          ASSERT_GE(frame - steady_since[light], PATIENCE);
          ++resizes;
        }
        steady_since[light] = frame;
      }
      ASSERT_LE(newest_evicted, oldest_kept);
      evictions += newest_evicted >= 0 ? 1 : 0;
      before = now;
    }
  }
  EXPECT_GT(std::min({evictions, resizes, refusals}), 20);
}

TEST(TilePacker, ChangesASizeOnlyOnceItHasBeenAskedForLongEnough) {
  TilePacker packer(3);
  std::vector<std::uint32_t> given;
  for (const std::uint32_t size : {8, 4, 8, 4, 4, 8, 4, 4, 4, 16, 16, 16})
    given.push_back(packed_tiles(packer, 64, {{7, 6, size, size}}).at(7)[0].size);
  EXPECT_THAT(given, testing::ElementsAre(8, 8, 8, 8, 8, 8, 8, 8, 4, 4, 4, 16));
}

TEST(TilePacker, SharesACrowdedAtlasAndEvictsNobodyInVain) {
  TilePacker packer;
  const LightTiles shared = packed_tiles(packer, 16, {{0, 6, 8, 1}, {1, 6, 8, 1}, {2, 1, 8, 8}});
  EXPECT_EQ(shared.at(0)[0].size, 4);
  EXPECT_EQ(shared.at(1)[0].size, 4);
  EXPECT_EQ(shared.at(2)[0].size, 8);
  EXPECT_EQ(packed_tiles(packer, 16, {{0, 6, 4, 4, 0, 0}, {1, 6, 4, 4}, {2, 1, 8, 8}, {3, 4, 8, 8}}), shared);

  const LightTiles by_priority = packed_tiles(packer, 8, {{0, 1, 8, 8, 1}, {1, 1, 8, 8, 2}});
  EXPECT_EQ(by_priority, (LightTiles{{1, {{3, 0, 0, 0, 8}}}}));
  for (const TileRequest& bad : {TileRequest{0, 1, 6, 6}, {0, 9, 1, 1}, {0, 1, 2, 4}, {1, 1, 1, 1}})
    EXPECT_THROW(packed_tiles(packer, 4, {{1, 1, 1, 1}, bad}), std::invalid_argument);
  EXPECT_EQ(packed_tiles(packer, 8, {{0, 1, 8, 8, 3}, {1, 1, 8, 8, 2}}), by_priority);
}

TEST(SizeOnScreen, HalvesAsTheDistanceDoubles) {
  const CameraView camera{.half_width = 1, .half_height = 1, .height = 1024};
  std::vector<std::uint32_t> sizes;
  for (const float distance : {0.0F, 4.0F, 8.0F, 16.0F, 1e6F})
    sizes.push_back(size_on_screen(camera, {distance, 0, 0}, 1, 16, 256));
  EXPECT_THAT(sizes, testing::ElementsAre(256, 128, 64, 32, 16));
  EXPECT_EQ(size_on_screen({}, {1, 0, 0}, 1, 16, 256), 256);
}

}  // namespace
}  // namespace shadow_cache
