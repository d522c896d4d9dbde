#include "image/view_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "image/lettering.hpp"

namespace shadowbench {
namespace {

constexpr Rgba STALE_RED = {232, 48, 56, 255};
constexpr Rgba CORRECT_GREEN = {24, 150, 84, 255};
constexpr Rgba EDGE_YELLOW = {200, 190, 60, 255};
constexpr Rgba LETTER_WHITE = {255, 255, 255, 255};

void paint_over(Rgba& pixel, Rgba color, float cover) {
  for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
    const float under = pixel.*channel;
    const float over = color.*channel;
    pixel.*channel =
        static_cast<std::uint8_t>(std::lround(std::lerp(under, over, std::clamp(cover, 0.0F, 1.0F))));
  }
}

void label_view(ColorImage& view, const std::string& word, Rgba color) {
  const std::uint32_t zoom = std::max(view.width / 256, 2U);
  // Written once to learn its width.
  const std::uint32_t end = write_text(view, 10 * zoom, 10 * zoom, word, LETTER_WHITE, zoom);
  fill_box(view, 6 * zoom, 7 * zoom, end + 3 * zoom, 20 * zoom, color);
  write_text(view, 10 * zoom, 10 * zoom, word, LETTER_WHITE, zoom);
}

int level_gap(Rgba a, Rgba b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

/// Draws a line a few pixels outside every place where the views differ by over a quarter of their most.
void outline_differences(ColorImage& view, const ColorImage& other) {
  constexpr int REACH = 8;
  constexpr float GAP = 5;
  int widest_gap = 0;
  for (std::size_t index = 0; index < view.pixels.size(); ++index) {
    widest_gap = std::max(widest_gap, level_gap(view.pixels[index], other.pixels[index]));
  }
  Image<float> distances(view.width, view.height, REACH);
  const auto width = static_cast<int>(view.width);
  const auto height = static_cast<int>(view.height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (4 * level_gap(view.at(x, y), other.at(x, y)) <= widest_gap) continue;
      for (int row = std::max(y - REACH, 0); row < std::min(y + REACH, height); ++row) {
        for (int column = std::max(x - REACH, 0); column < std::min(x + REACH, width); ++column) {
          const auto squared = static_cast<float>((row - y) * (row - y) + (column - x) * (column - x));
          distances.at(column, row) = std::min(distances.at(column, row), std::sqrt(squared));
        }
      }
    }
  }
  for (std::size_t index = 0; index < view.pixels.size(); ++index) {
    paint_over(view.pixels[index], STALE_RED, 1.5F - std::abs(distances.pixels[index] - GAP));
  }
}

}  // namespace

ColorImage readable_view(const ColorImage& view) {
  constexpr std::uint32_t READABLE_SIDE = 640;
  const std::uint32_t zoom = std::max(1U, READABLE_SIDE / std::max(view.width, view.height));
  ColorImage picture(view.width * zoom, view.height * zoom);
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    for (std::uint32_t x = 0; x < picture.width; ++x) picture.at(x, y) = view.at(x / zoom, y / zoom);
  }
  return picture;
}

DifferencePictures view_difference_pictures(const ColorImage& expected, const ColorImage& actual,
                                            const ViewComparison& comparison) {
  ColorImage marked = expected;
  for (std::size_t index = 0; index < marked.pixels.size(); ++index) {
    const TexelMatch match = comparison.pixels.pixels[index];
    if (match == TexelMatch::same) {
      paint_over(marked.pixels[index], {24, 24, 24, 255}, 0.7F);
    } else {
      marked.pixels[index] = match == TexelMatch::wrong ? STALE_RED : EDGE_YELLOW;
    }
  }
  return {readable_view(expected), readable_view(actual), readable_view(marked)};
}

ColorImage stale_beside_correct(const ColorImage& stale, const ColorImage& correct) {
  constexpr std::uint32_t GUTTER = 8;
  ColorImage left = readable_view(stale);
  ColorImage right = readable_view(correct);
  outline_differences(left, right);
  label_view(left, "STALE", STALE_RED);
  label_view(right, "CORRECT", CORRECT_GREEN);
  // The gutter is transparent, to suit light and dark pages alike.
  ColorImage picture(2 * left.width + GUTTER, left.height);
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    std::copy_n(&left.at(0, y), left.width, &picture.at(0, y));
    std::copy_n(&right.at(0, y), right.width, &picture.at(left.width + GUTTER, y));
  }
  return picture;
}

}  // namespace shadowbench
