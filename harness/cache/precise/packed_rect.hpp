#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "shadow_cache/plan.hpp"

namespace shadow_cache {

/// A rectangle in eight bytes. It holds each side's distance from the same side of the
/// largest face, so that a union is one minimum and a test of overlap one subtraction.
class PackedRect {
 public:
  /// Larger faces are only ever redrawn whole.
  static constexpr std::uint32_t MAX_SIZE = 1U << 15U;

  /// No texel. It overlaps nothing, and has no area to ask for.
  PackedRect() = default;
  /// From the first texel to just past the last, of which there is at least one.
  PackedRect(std::uint32_t left, std::uint32_t top, std::uint32_t right, std::uint32_t bottom)
      : insets_(lanes(left, top, MAX_SIZE - right, MAX_SIZE - bottom)) {}
  /// As much of it as lies in the largest face.
  static PackedRect of(const Rect& rect) {
    const Rect part = rect.within({0, 0, MAX_SIZE, MAX_SIZE});
    return part.empty() ? PackedRect()
                        : PackedRect(part.x, part.y, part.x + part.width, part.y + part.height);
  }

  [[nodiscard]] bool empty() const { return insets_ == TOP_BITS; }
  [[nodiscard]] Rect unpacked() const {
    return empty() ? Rect{} : Rect{inset(0), inset(1), width(), height()};
  }
  [[nodiscard]] std::uint32_t area() const { return width() * height(); }

  [[nodiscard]] PackedRect around(PackedRect other) const {
    // The top bit of a lane survives the subtraction where ours is not the lesser.
    const std::uint64_t theirs = (((insets_ | TOP_BITS) - other.insets_) & TOP_BITS) >> 15U;
    other.insets_ = insets_ ^ ((insets_ ^ other.insets_) & (theirs * 0xffffU));
    return other;
  }

  /// The texels that are in both, perhaps none. This one is not empty.
  [[nodiscard]] PackedRect within(PackedRect other) const {
    if (!overlaps(other)) return {};
    other.insets_ ^= insets_ ^ around(other).insets_;
    return other;
  }

  /// Two overlap when no inset of one and the opposite inset of the other add up to the largest face.
  [[nodiscard]] bool overlaps(PackedRect other) const {
    return ((std::rotl(insets_, 32) + other.insets_) & TOP_BITS) == 0;
  }

  bool operator==(const PackedRect&) const = default;

 private:
  static constexpr std::uint64_t TOP_BITS = 0x8000'8000'8000'8000;

  static constexpr std::uint64_t lanes(std::uint64_t left, std::uint64_t top, std::uint64_t right,
                                       std::uint64_t bottom) {
    return left | top << 16U | right << 32U | bottom << 48U;
  }
  [[nodiscard]] std::uint32_t inset(std::uint32_t lane) const { return (insets_ >> (16 * lane)) & 0xffffU; }
  [[nodiscard]] std::uint32_t width() const { return MAX_SIZE - inset(0) - inset(2); }
  [[nodiscard]] std::uint32_t height() const { return MAX_SIZE - inset(1) - inset(3); }

  std::uint64_t insets_ = TOP_BITS;
};

}  // namespace shadow_cache
