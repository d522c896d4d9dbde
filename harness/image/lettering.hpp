// Boxes and words on pictures. What falls outside a picture is left out.
#pragma once

#include <string>

#include "image/image.hpp"

namespace shadowbench {

void fill_box(ColorImage& picture, std::uint32_t left, std::uint32_t top, std::uint32_t right,
              std::uint32_t bottom, Rgba color);

/// `text` is printable ASCII, and its capitals are 7 times `zoom` pixels tall. Gives the column after it.
std::uint32_t write_text(ColorImage& picture, std::uint32_t left, std::uint32_t top, std::string text,
                         Rgba color, std::uint32_t zoom);

}  // namespace shadowbench
