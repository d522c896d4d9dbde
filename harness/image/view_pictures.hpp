// Lit views that differ, as pictures for people.
#pragma once

#include "image/depth_pictures.hpp"
#include "image/view_comparison.hpp"

namespace shadowbench {

/// A small view enlarged by a whole factor, to a size that can be read.
ColorImage readable_view(const ColorImage& view);

/// Both views, and a dimmed one in which wrong pixels are red and forgiven ones yellow.
DifferencePictures view_difference_pictures(const ColorImage& expected, const ColorImage& actual,
                                            const ViewComparison& comparison);

/// The view through a stale cache, with a line around what is wrong, beside the correct one. Each is
/// labelled.
ColorImage stale_beside_correct(const ColorImage& stale, const ColorImage& correct);

}  // namespace shadowbench
