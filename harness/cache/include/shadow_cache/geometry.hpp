#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace shadow_cache {

using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;
using Vec4 = std::array<float, 4>;
using DoubleVec3 = std::array<double, 3>;
/// Column-major, with the translation in elements 12 to 14.
using Matrix = std::array<float, 16>;

struct Box {
  Vec3 min{};
  Vec3 max{};
};

/// Texels of one face, counted from its top left corner.
struct Rect {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  [[nodiscard]] bool empty() const { return width == 0 || height == 0; }
  [[nodiscard]] std::uint64_t area() const { return std::uint64_t{width} * height; }
  /// The texels that are in both, or `Rect{}` if there are none.
  [[nodiscard]] Rect within(const Rect& other) const {
    const std::uint32_t left = std::max(x, other.x);
    const std::uint32_t top = std::max(y, other.y);
    const std::uint32_t right = std::min(x + width, other.x + other.width);
    const std::uint32_t bottom = std::min(y + height, other.y + other.height);
    return left < right && top < bottom ? Rect{left, top, right - left, bottom - top} : Rect{};
  }
  bool operator==(const Rect&) const = default;
};

/// A point at offset d from the light falls at x = d·right / d·forward and y = d·down / d·forward, where
/// (-1, -1) is the face's top left corner and (1, 1) its bottom right. `forward` is a unit vector; the
/// other two are scaled by the field of view.
struct FaceAxes {
  Vec3 right{};
  Vec3 down{};
  Vec3 forward{};

  bool operator==(const FaceAxes&) const = default;
};

}  // namespace shadow_cache
