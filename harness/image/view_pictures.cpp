#include "image/view_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <string_view>
#include <vector>

namespace shadowbench {
namespace {

constexpr Rgba STALE_RED = {232, 48, 56, 255};
constexpr Rgba CORRECT_GREEN = {24, 150, 84, 255};
constexpr Rgba EDGE_YELLOW = {200, 190, 60, 255};
constexpr Rgba LETTER_WHITE = {255, 255, 255, 255};

struct PenPoint {
  float x = 0;
  float y = 0;
};
using PenStroke = std::vector<PenPoint>;

void paint_over(Rgba& pixel, Rgba color, float cover) {
  for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
    const float under = pixel.*channel;
    const float over = color.*channel;
    pixel.*channel =
        static_cast<std::uint8_t>(std::lround(std::lerp(under, over, std::clamp(cover, 0.0F, 1.0F))));
  }
}

float distance_to_stroke(PenPoint point, const PenStroke& stroke) {
  float nearest = INFINITY;
  for (std::size_t end = 1; end < stroke.size(); ++end) {
    const PenPoint along = {stroke[end].x - stroke[end - 1].x, stroke[end].y - stroke[end - 1].y};
    const PenPoint offset = {point.x - stroke[end - 1].x, point.y - stroke[end - 1].y};
    const float squared = std::max(along.x * along.x + along.y * along.y, 1e-9F);
    const float share = std::clamp((offset.x * along.x + offset.y * along.y) / squared, 0.0F, 1.0F);
    nearest = std::min(nearest, std::hypot(offset.x - share * along.x, offset.y - share * along.y));
  }
  return nearest;
}

/// Draws with a round, smooth pen. The stroke and the radius are in units of `scale` pixels from `origin`.
void draw_stroke(ColorImage& picture, const PenStroke& stroke, PenPoint origin, float scale, float radius,
                 Rgba color) {
  const auto [left, right] = std::ranges::minmax(stroke, {}, &PenPoint::x);
  const auto [top, bottom] = std::ranges::minmax(stroke, {}, &PenPoint::y);
  const auto pixel = [scale](float start, float units, std::uint32_t size) {
    return static_cast<std::uint32_t>(std::clamp(start + units * scale, 0.0F, static_cast<float>(size)));
  };
  const float reach = radius + 2 / scale;
  for (auto y = pixel(origin.y, top.y - reach, picture.height);
       y < pixel(origin.y, bottom.y + reach, picture.height); ++y) {
    for (auto x = pixel(origin.x, left.x - reach, picture.width);
         x < pixel(origin.x, right.x + reach, picture.width); ++x) {
      const PenPoint point = {(static_cast<float>(x) + 0.5F - origin.x) / scale,
                              (static_cast<float>(y) + 0.5F - origin.y) / scale};
      paint_over(picture.at(x, y), color, (radius - distance_to_stroke(point, stroke)) * scale + 0.5F);
    }
  }
}

/// Part of an ellipse, with angles in degrees, clockwise from the right.
PenStroke pen_arc(PenPoint centre, PenPoint radii, float from, float to) {
  constexpr int STEPS = 24;
  PenStroke stroke;
  for (int step = 0; step <= STEPS; ++step) {
    const float angle =
        std::lerp(from, to, static_cast<float>(step) / STEPS) * std::numbers::pi_v<float> / 180;
    stroke.push_back({centre.x + radii.x * std::cos(angle), centre.y + radii.y * std::sin(angle)});
  }
  return stroke;
}

struct PenLetter {
  float advance = 0;
  /// One unit tall, from the top left.
  std::vector<PenStroke> strokes;
};

/// The letters of the two labels.
PenLetter pen_letter(char letter) {
  switch (letter) {
    case 'A':
      return {1.12F, {{{0, 1}, {0.4F, 0}, {0.8F, 1}}, {{0.13F, 0.7F}, {0.67F, 0.7F}}}};
    case 'C':
      return {1.14F, {pen_arc({0.46F, 0.5F}, {0.48F, 0.51F}, 45, 315)}};
    case 'E':
      return {0.88F, {{{0.56F, 0}, {0, 0}, {0, 1}, {0.56F, 1}}, {{0, 0.49F}, {0.5F, 0.49F}}}};
    case 'L':
      return {0.88F, {{{0, 0}, {0, 1}, {0.54F, 1}}}};
    case 'O':
      return {1.3F, {pen_arc({0.45F, 0.5F}, {0.48F, 0.51F}, 0, 360)}};
    case 'R':
      return {1.02F,
              {{{0, 1}, {0, 0}, {0.34F, 0}},
               pen_arc({0.34F, 0.28F}, {0.28F, 0.28F}, -90, 90),
               {{0, 0.56F}, {0.34F, 0.56F}, {0.64F, 1}}}};
    case 'S':
      return {0.88F,
              {pen_arc({0.31F, 0.24F}, {0.29F, 0.25F}, -25, -260),
               pen_arc({0.31F, 0.75F}, {0.31F, 0.26F}, -100, 160)}};
    default:
      return {0.88F, {{{0, 0}, {0.72F, 0}}, {{0.36F, 0}, {0.36F, 1}}}};
  }
}

void label_view(ColorImage& view, std::string_view word, Rgba color) {
  const float height = std::max(static_cast<float>(view.width) / 38, 10.0F);
  PenPoint origin = {2.1F * height, 1.6F * height};
  float width = -0.25F;
  for (const char letter : word) width += pen_letter(letter).advance;
  draw_stroke(view, {{0.1F, 0.5F}, {width - 0.1F, 0.5F}}, origin, height, 1.1F, color);
  for (const char letter : word) {
    const PenLetter shape = pen_letter(letter);
    for (const PenStroke& stroke : shape.strokes)
      draw_stroke(view, stroke, origin, height, 0.085F, LETTER_WHITE);
    origin.x += shape.advance * height;
  }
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
