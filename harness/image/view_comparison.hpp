// Comparing lit views that different devices drew.
#pragma once

#include <cstdint>
#include <string>

#include "image/depth_comparison.hpp"
#include "image/image.hpp"

namespace shadowbench {

struct ViewComparison {
  Image<TexelMatch> pixels;
  /// Pixels with a colour that the other picture has nowhere near.
  std::uint64_t wrong = 0;
  /// Pixels that differ, but only as an edge that moved by less than a pixel would make them.
  std::uint64_t forgiven = 0;

  /// Devices may disagree on a few shadow texels and on some edges, but not on many.
  [[nodiscard]] bool matches() const;
};

/// The pictures must be of one size.
ViewComparison compare_views(const ColorImage& expected, const ColorImage& actual);
/// For pictures from one device: every pixel that differs at all is wrong.
ViewComparison compare_views_exactly(const ColorImage& expected, const ColorImage& actual);

/// In words, to follow a colon.
std::string mismatch_text(const ViewComparison& comparison);

}  // namespace shadowbench
