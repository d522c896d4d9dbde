// Comparing maps from different rasterisers.
//
// Devices agree closely inside a surface, and disagree on which surface a texel at an edge belongs to. So a
// texel past the tolerance is forgiven only if it looks like such a flip: each image's value lies within
// what the other holds around it, and it is no part of a solid patch of differences. A surface that moved
// makes a patch; a small caster that moved or vanished leaves a value that the other image has nowhere near.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "image/image.hpp"

namespace shadowbench {

struct DepthTolerance {
  /// As a fraction of the range.
  float depth = 1e-3F;
  /// Whether a few lone texels may appear or vanish, as under an alpha test on a distant texture.
  bool specks = false;
  /// Of the device that drew the actual image.
  std::uint32_t sub_pixel_bits = 8;

  /// The fraction of a texel by which that device may move a vertex. More than 8 bits count as 8, since the
  /// other image may have had no more.
  [[nodiscard]] float snap() const { return 1.0F / static_cast<float>(1U << std::min(sub_pixel_bits, 8U)); }
};

enum class TexelMatch : std::uint8_t { same, forgiven, wrong };

struct DepthComparison {
  Image<TexelMatch> texels;
  Faces faces = Faces::cube;
  std::uint64_t wrong = 0;
  std::uint64_t forgiven = 0;
  /// The wrong texel that differs most, and by how much: actual minus expected.
  std::uint32_t worst_x = 0;
  std::uint32_t worst_y = 0;
  float worst = 0;

  [[nodiscard]] bool matches() const { return wrong == 0; }
};

/// The images are of one size.
DepthComparison compare_depths(const DepthImage& expected, const DepthImage& actual,
                               const DepthTolerance& tolerance = {}, Faces faces = Faces::cube);

/// For a mismatch: how many texels are wrong, and where the worst one is.
std::string mismatch_text(const DepthComparison& comparison);

/// The name of one of the `count` faces of a row, such as "+x" or "c0". A face that is alone has none.
std::string face_label(Faces faces, std::uint32_t count, std::uint32_t face);

}  // namespace shadowbench
