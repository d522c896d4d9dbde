#include "image/lettering.hpp"

#include <array>

#include <stb_easy_font.h>

namespace shadowbench {

void fill_box(ColorImage& picture, std::uint32_t left, std::uint32_t top, std::uint32_t right,
              std::uint32_t bottom, Rgba color) {
  for (std::uint32_t y = top; y < std::min(bottom, picture.height); ++y) {
    for (std::uint32_t x = left; x < std::min(right, picture.width); ++x) picture.at(x, y) = color;
  }
}

std::uint32_t write_text(ColorImage& picture, std::uint32_t left, std::uint32_t top, std::string text,
                         Rgba color, std::uint32_t zoom) {
  struct Corner {
    float x, y, z;
    std::uint32_t color;
  };
  constexpr std::size_t MAX_STROKES_PER_LETTER = 16;
  std::vector<std::array<Corner, 4>> strokes(text.size() * MAX_STROKES_PER_LETTER);
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(strokes[0]))));
  const auto zoomed = [zoom](float value) { return static_cast<std::uint32_t>(value) * zoom; };
  for (const std::array<Corner, 4>& stroke : strokes) {
    fill_box(picture, left + zoomed(stroke[0].x), top + zoomed(stroke[0].y), left + zoomed(stroke[2].x),
             top + zoomed(stroke[2].y), color);
  }
  return left + zoom * stb_easy_font_width(text.data());
}

}  // namespace shadowbench
