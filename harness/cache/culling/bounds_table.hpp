#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "culling/world_box.hpp"

namespace shadow_cache {

/// World-space boxes as one array per component, which is what vectorised culling reads.
struct BoundsTable {
  /// Arrays are padded to whole vectors with entries that no light sees, so loops need no tail.
  static constexpr std::uint32_t padded(std::uint32_t entries) { return (entries + 7) / 8 * 8; }

  std::uint32_t count = 0;
  std::array<std::vector<float>, 3> center;
  std::array<std::vector<float>, 3> extent;
  std::vector<std::uint32_t> layers;

  /// Keeps the entries that remain.
  void resize(std::uint32_t entries);

  /// One entry per instance. Returns whether all of them are bounded.
  bool compute(const FrameInputs& frame);
  /// One entry per listed slot.
  bool compute(const FrameInputs& frame, std::span<const std::uint32_t> slots);

  /// Copies entry i of `source` to entry `slots[i]`.
  void scatter(const BoundsTable& source, std::span<const std::uint32_t> slots);

  [[nodiscard]] bool unbounded(std::uint32_t entry) const { return extent[0][entry] == UNBOUNDED; }
  [[nodiscard]] std::size_t bytes_kept() const;
};

}  // namespace shadow_cache
