// Maps as pictures for people.
#pragma once

#include "image/depth_comparison.hpp"
#include "image/image.hpp"

namespace shadowbench {

/// Texel for texel: near is bright, far is dim and nothing is dark blue, stretched over the depths it holds.
ColorImage depth_preview(const DepthImage& depths);

/// The preview enlarged to a readable size, with its faces named and a caption.
ColorImage captioned_preview(const DepthImage& depths, std::string_view caption);

/// Pictures of one size. One that does not apply has no pixels.
struct DifferencePictures {
  ColorImage expected;
  ColorImage actual;
  ColorImage difference;
};

/// Both maps on one scale, and a heat map of the texels that `texels` does not call the same.
DifferencePictures difference_pictures(const DepthImage& expected, const DepthImage& actual,
                                       const Image<TexelMatch>& texels);

}  // namespace shadowbench
