#include "shadow_cache/tile_allocator.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <stdexcept>
#include <string>

#include "shadow_cache/view.hpp"

namespace shadow_cache {
namespace {

std::uint32_t level_of_size(std::uint32_t size) {
  if (!std::has_single_bit(size) || size > MAX_TILE_SIZE) {
    throw std::invalid_argument("the size " + std::to_string(size) + " is not a power of two up to " +
                                std::to_string(MAX_TILE_SIZE));
  }
  return static_cast<std::uint32_t>(std::countr_zero(size));
}

/// Interleaves their bits, so that the quarters of square n are squares 4n to 4n + 3 of the next size down.
std::uint32_t curve_place(std::uint32_t column, std::uint32_t row) {
  std::uint32_t place = 0;
  for (std::uint32_t bit = 0; bit < 16; ++bit)
    place |= (column >> bit & 1U) << (2 * bit) | (row >> bit & 1U) << (2 * bit + 1);
  return place;
}

std::uint32_t even_bits(std::uint32_t place) {
  std::uint32_t bits = 0;
  for (std::uint32_t bit = 0; bit < 16; ++bit) bits |= (place >> (2 * bit) & 1U) << bit;
  return bits;
}

auto seek_square(std::vector<std::uint32_t>& squares, std::uint32_t place) {
  return std::lower_bound(squares.begin(), squares.end(), place, std::greater<>());
}

}  // namespace

TileAllocator::TileAllocator(std::uint32_t side)
    : side_(side), free_(level_of_size(side) + 1), taken_(free_.size()) {
  free_.back().push_back(0);
}

std::optional<Rect> TileAllocator::allocate(std::uint32_t size) {
  const std::uint32_t wanted = level_of_size(size);
  std::uint32_t level = wanted;
  while (level < free_.size() && free_[level].empty()) ++level;
  if (level >= free_.size()) return std::nullopt;
  std::uint32_t place = free_[level].back();
  free_[level].pop_back();
  while (level > wanted) {
    place *= 4;
    free_[--level] = {place + 3, place + 2, place + 1};
  }
  taken_[level].insert(seek_square(taken_[level], place), place);
  return Rect{even_bits(place) * size, even_bits(place >> 1U) * size, size, size};
}

void TileAllocator::release(const Rect& square) {
  const std::uint32_t size = square.width;
  std::uint32_t level = level_of_size(size);
  std::uint32_t place = curve_place(square.x / size, square.y / size);
  const bool is_on_grid = level < taken_.size() && square.height == size && square.x < side_ &&
                          square.y < side_ && square.x % size == 0 && square.y % size == 0;
  if (!is_on_grid || !std::binary_search(taken_[level].begin(), taken_[level].end(), place, std::greater<>()))
    throw std::invalid_argument("the square to release is not allocated");
  taken_[level].erase(seek_square(taken_[level], place));

  for (;; ++level, place /= 4) {
    Squares& squares = free_[level];
    squares.insert(seek_square(squares, place), place);
    const auto quarters = seek_square(squares, place | 3U);
    if (squares.end() - quarters < 4 || quarters[3] != (place & ~3U)) return;
    squares.erase(quarters, quarters + 4);
  }
}

std::uint64_t TileAllocator::room_for(std::uint32_t size) const {
  std::uint64_t room = 0;
  for (std::size_t level = free_.size(), least = level_of_size(size); level > least; --level)
    room = room * 4 + free_[level - 1].size();
  return room;
}

}  // namespace shadow_cache
