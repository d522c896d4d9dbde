// The part of a failure's pictures that shows the fault, for a page of any width.
#pragma once

#include <optional>

#include "image/depth_pictures.hpp"

namespace shadowbench {

struct CloseUp {
  /// Of a map, the face with most wrong texels, without the caption. Of a lit view, all of it.
  DifferencePictures pictures;
  /// A wrong pixel where they are densest, as shares of the close-up's width and height.
  double x = 0.5;
  double y = 0.5;
};

/// For what `difference_pictures` or `view_difference_pictures` made. Nothing if the three are not of one
/// size, or no pixel is marked as wrong.
std::optional<CloseUp> close_up(const DifferencePictures& whole);

}  // namespace shadowbench
