#pragma once

#include <cstddef>
#include <cstdint>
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
  /// One entry for each of `entries` slots, which is also written to that slot's entry in `by_slot`.
  bool compute(const FrameInputs& frame, Column<std::uint32_t> slots, std::uint32_t entries,
               BoundsTable& by_slot);

  void copy_entry(const BoundsTable& source, std::uint32_t from, std::uint32_t to) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      center[axis][to] = source.center[axis][from];
      extent[axis][to] = source.extent[axis][from];
    }
    layers[to] = source.layers[from];
  }

  [[nodiscard]] bool unbounded(std::uint32_t entry) const { return extent[0][entry] == UNBOUNDED; }
  [[nodiscard]] std::size_t bytes_kept() const;
};

}  // namespace shadow_cache
