#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

/// How far the device's arithmetic may stray from ours, relative to the largest term of a transform.
inline constexpr float ROUNDING_SLACK = 1.0F / (1U << 18);
/// The extent of an instance that could be anywhere: a number is not finite, the matrix is projective, or
/// the mesh or material is not listed.
inline constexpr float UNBOUNDED = 1e30F;

/// World-space boxes as one array per component, which is what vectorised culling reads.
struct BoundsTable {
  /// Arrays are padded to a multiple of this with entries that no light sees, so loops need no tail.
  static constexpr std::uint32_t LANES = 32;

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
