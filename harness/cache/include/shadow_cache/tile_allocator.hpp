// Hands out squares of a square. It knows nothing of lights.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shadow_cache/geometry.hpp"

namespace shadow_cache {

/// Every size is a power of two, and every square lies at a multiple of its size. A request splits the
/// smallest free square that holds it, and four free quarters become one square again. The same calls always
/// give the same squares. Bad arguments throw std::invalid_argument, and change nothing.
class TileAllocator {
 public:
  /// `side` is at most MAX_TILE_SIZE.
  explicit TileAllocator(std::uint32_t side);

  /// Nothing if `room_for(size)` is 0.
  std::optional<Rect> allocate(std::uint32_t size);
  /// Takes back what `allocate` gave.
  void release(const Rect& square);

  /// How many squares of this size could be allocated now.
  [[nodiscard]] std::uint64_t room_for(std::uint32_t size) const;
  [[nodiscard]] std::uint64_t free_area() const { return room_for(1); }
  [[nodiscard]] std::uint32_t side() const { return side_; }

 private:
  /// Squares of one size, by their place on a Z-shaped curve, in falling order.
  using Squares = std::vector<std::uint32_t>;

  std::uint32_t side_;
  /// By the logarithm of the size.
  std::vector<Squares> free_;
  std::vector<Squares> taken_;
};

}  // namespace shadow_cache
