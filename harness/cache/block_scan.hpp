#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "shadow_cache/inputs.hpp"
#include "shadow_cache/scene_geometry.hpp"

namespace shadow_cache {

inline BlockState block_state(const Blocks& blocks, std::uint32_t index) {
  return {blocks.ids[index], blocks.generations[index], blocks.first_slots[index], blocks.sizes[index]};
}

/// The slots of a block, cut to those that exist from `from` on, so that a list that breaks its contract
/// is never read out of bounds.
inline std::pair<std::uint32_t, std::uint32_t> block_slots(const BlockState& block, std::uint32_t from,
                                                           std::uint32_t instance_count) {
  const auto cut = [&](std::uint64_t slot) {
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(slot, from, instance_count));
  };
  return {cut(block.first_slot), cut(std::uint64_t{block.first_slot} + block.size)};
}

/// The id of the block that holds a slot, if one does.
inline std::optional<std::uint32_t> block_holding(const Blocks& blocks, std::uint32_t slot) {
  if (blocks.count == 0) return std::nullopt;
  std::uint32_t low = 0;
  for (std::uint32_t high = blocks.count; high - low > 1;) {
    const std::uint32_t middle = low + (high - low) / 2;
    (blocks.first_slots[middle] <= slot ? low : high) = middle;
  }
  if (slot - blocks.first_slots[low] >= blocks.sizes[low]) return std::nullopt;
  return blocks.ids[low];
}

}  // namespace shadow_cache
