// Maps as pictures for people.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/depth_comparison.hpp"
#include "image/image.hpp"

namespace shadowbench {

/// Texel for texel: near is bright, far is dim and nothing is dark blue, stretched over the depths it holds.
ColorImage depth_preview(const DepthImage& depths);

/// The preview enlarged to a readable size, with its faces named and a caption.
ColorImage captioned_preview(const DepthImage& depths, Faces faces, std::string_view caption);

/// Pictures of one size. One that does not apply has no pixels.
struct DifferencePictures {
  ColorImage expected;
  ColorImage actual;
  ColorImage difference;
};

/// Both maps on one scale, and a heat map of the texels that `texels` does not call the same.
DifferencePictures difference_pictures(const DepthImage& expected, const DepthImage& actual,
                                       const Image<TexelMatch>& texels, Faces faces = Faces::cube);

/// Texels, counted from the top left.
struct TexelBox {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// One face at its place among others.
struct PicturedTile {
  std::string light;
  std::string face;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  /// Square.
  DepthImage depths;
  /// In the face's own texels.
  std::vector<TexelBox> redrawn;
};

/// An area of `width` by `height` texels at a readable size. Each tile is framed and labelled, and what was
/// redrawn in it is tinted.
ColorImage tiles_picture(std::uint32_t width, std::uint32_t height, std::span<const PicturedTile> tiles,
                         std::string_view caption);

}  // namespace shadowbench
