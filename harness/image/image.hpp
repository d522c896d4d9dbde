#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace shadowbench {

/// A grid of pixels, top row first.
template <class Pixel>
struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<Pixel> pixels;

  Image() = default;
  Image(std::uint32_t columns, std::uint32_t rows, Pixel fill = {})
      : width(columns), height(rows), pixels(std::size_t{columns} * rows, fill) {}

  Pixel& at(std::uint32_t x, std::uint32_t y) { return pixels[std::size_t{y} * width + x]; }
  [[nodiscard]] const Pixel& at(std::uint32_t x, std::uint32_t y) const {
    return pixels[std::size_t{y} * width + x];
  }
  bool operator==(const Image&) const = default;
};

/// sRGB colour with straight, linear alpha.
struct Rgba {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 0;

  bool operator==(const Rgba&) const = default;
};

using ColorImage = Image<Rgba>;
/// A map as users see it: distance over range, and 1 where nothing is in range.
using DepthImage = Image<float>;

/// Which square faces may lie side by side in a map.
enum class Faces : std::uint8_t {
  /// A point light's six.
  cube,
  /// Any number of a sun's.
  cascades
};

/// The width of one face. An image that is no row of such faces is a single one.
template <class Pixel>
std::uint32_t face_width(const Image<Pixel>& map, Faces faces) {
  const bool is_row = faces == Faces::cube ? map.width == 6 * map.height : map.width % map.height == 0;
  return is_row ? map.height : map.width;
}

template <class A, class B>
bool same_size(const Image<A>& a, const Image<B>& b) {
  return a.width == b.width && a.height == b.height;
}

template <class Pixel>
void flip_rows(Image<Pixel>& image) {
  for (std::uint32_t y = 0; y < image.height / 2; ++y) {
    std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
  }
}

}  // namespace shadowbench
