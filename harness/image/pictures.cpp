// Maps and lit views as pictures for people.
#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <stb_easy_font.h>

#include "image/depth_pictures.hpp"
#include "image/view_pictures.hpp"

namespace shadowbench {
namespace {

constexpr Rgba NOTHING_COLOR = {14, 20, 48, 255};
constexpr Rgba NEAR_COLOR = {255, 248, 225, 255};
constexpr Rgba FAR_COLOR = {78, 84, 110, 255};
constexpr Rgba MARGIN_COLOR = {0, 0, 0, 255};
constexpr Rgba TEXT_COLOR = {225, 225, 225, 255};
constexpr Rgba LABEL_COLOR = {255, 255, 255, 255};
constexpr Rgba DIMMING_COLOR = {24, 24, 24, 255};
constexpr Rgba STALE_RED = {232, 48, 56, 255};
constexpr Rgba CORRECT_GREEN = {24, 150, 84, 255};
constexpr Rgba FORGIVEN_COLOR = {200, 190, 60, 255};
constexpr std::array<Rgba, 2> NEARER_COLORS = {{{190, 30, 30, 255}, {255, 130, 60, 255}}};
constexpr std::array<Rgba, 2> FARTHER_COLORS = {{{30, 90, 230, 255}, {80, 220, 255, 255}}};

constexpr std::uint32_t READABLE_WIDTH = 640;
constexpr std::uint32_t READABLE_HEIGHT = 192;
constexpr std::uint32_t TEXT_ZOOM = 2;
constexpr std::uint32_t TEXT_BAND = 26;
constexpr std::uint32_t TEXT_INSET = 5;

/// What falls outside the picture is left out.
void fill_box(ColorImage& picture, std::uint32_t left, std::uint32_t top, std::uint32_t right,
              std::uint32_t bottom, Rgba color) {
  for (std::uint32_t y = top; y < std::min(bottom, picture.height); ++y) {
    for (std::uint32_t x = left; x < std::min(right, picture.width); ++x) picture.at(x, y) = color;
  }
}

/// `text` is printable ASCII, and its capitals are 7 times `zoom` pixels tall. Gives the column after it.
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

Rgba blended(Rgba from, Rgba to, float share) {
  const auto channel = [share](float a, float b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, std::clamp(share, 0.0F, 1.0F))));
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), from.a};
}

/// The depths that the brightest and the dimmest colours stand for.
struct DepthScale {
  float nearest = 1;
  float farthest = 0;

  explicit DepthScale(std::initializer_list<const DepthImage*> images) {
    for (const DepthImage* image : images) {
      for (const float depth : image->pixels) {
        const bool covered = depth >= 0 && depth < 1;
        if (!covered) continue;
        nearest = std::min(nearest, depth);
        farthest = std::max(farthest, depth);
      }
    }
    // A narrow span would make a nearly flat surface look deep.
    farthest = std::max(farthest, nearest + 0.1F);
  }

  [[nodiscard]] ColorImage paint(const DepthImage& depths) const {
    ColorImage picture(depths.width, depths.height);
    std::ranges::transform(depths.pixels, picture.pixels.begin(), [this](float depth) {
      return depth < 1 ? blended(NEAR_COLOR, FAR_COLOR, (depth - nearest) / (farthest - nearest))
                       : NOTHING_COLOR;
    });
    return picture;
  }
};

struct CaptionWords {
  /// Printable ASCII.
  std::string text;
  Rgba color = TEXT_COLOR;
};

ColorImage with_caption(const ColorImage& map, const std::vector<CaptionWords>& caption) {
  const std::uint32_t face = face_width(map);
  const std::uint32_t faces = map.width / face;
  const std::uint32_t zoom = std::max(
      1U, std::min(READABLE_HEIGHT * (faces == 1 ? 3 : 1) / map.height, 2 * READABLE_WIDTH / map.width));
  const std::uint32_t top = faces == 1 ? 0 : TEXT_BAND;
  const std::uint32_t pitch = face * zoom + 2;
  ColorImage picture(std::max(READABLE_WIDTH, faces * pitch - 2), top + map.height * zoom + TEXT_BAND,
                     MARGIN_COLOR);
  for (std::uint32_t y = 0; y < map.height; ++y) {
    for (std::uint32_t x = 0; x < map.width; ++x) {
      const std::uint32_t left = x / face * pitch + x % face * zoom;
      fill_box(picture, left, top + y * zoom, left + zoom, top + (y + 1) * zoom, map.at(x, y));
    }
  }
  for (std::uint32_t i = 0; i < faces; ++i) {
    write_text(picture, i * pitch + TEXT_INSET, TEXT_INSET,
               std::string(face_label(map.width, map.height, i * face)), TEXT_COLOR, TEXT_ZOOM);
  }
  std::uint32_t left = TEXT_INSET;
  for (const CaptionWords& words : caption) {
    left = write_text(picture, left, picture.height - TEXT_BAND + TEXT_INSET, words.text, words.color,
                      TEXT_ZOOM);
  }
  return picture;
}

void label_view(ColorImage& view, const std::string& word, Rgba color) {
  const std::uint32_t zoom = std::max(view.width / 256, 2U);
  // Written once to learn its width.
  const std::uint32_t end = write_text(view, 10 * zoom, 10 * zoom, word, LABEL_COLOR, zoom);
  fill_box(view, 6 * zoom, 7 * zoom, end + 3 * zoom, 20 * zoom, color);
  write_text(view, 10 * zoom, 10 * zoom, word, LABEL_COLOR, zoom);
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
    view.pixels[index] =
        blended(view.pixels[index], STALE_RED, 1.5F - std::abs(distances.pixels[index] - GAP));
  }
}

}  // namespace

ColorImage depth_preview(const DepthImage& depths) {
  return DepthScale({&depths}).paint(depths);
}

ColorImage captioned_preview(const DepthImage& depths, std::string_view caption) {
  return with_caption(depth_preview(depths), {{std::string(caption)}});
}

DifferencePictures difference_pictures(const DepthImage& expected, const DepthImage& actual,
                                       const Image<TexelMatch>& texels) {
  const DepthScale scale({&expected, &actual});
  const ColorImage expected_preview = scale.paint(expected);
  ColorImage heat = expected_preview;
  float largest = 0;
  for (std::size_t i = 0; i < heat.pixels.size(); ++i) {
    Rgba& pixel = heat.pixels[i];
    if (texels.pixels[i] != TexelMatch::wrong) {
      pixel = texels.pixels[i] == TexelMatch::same ? blended(DIMMING_COLOR, pixel, 0.25F) : FORGIVEN_COLOR;
      continue;
    }
    const float gap = actual.pixels[i] - expected.pixels[i];
    largest = std::max(largest, std::abs(gap));
    const std::array<Rgba, 2>& colors = gap < 0 ? NEARER_COLORS : FARTHER_COLORS;
    // From a thousandth of the range to all of it.
    pixel = blended(colors[0], colors[1], 1 + std::log10(std::max(1e-3F, std::abs(gap))) / 3);
  }
  std::vector<CaptionWords> legend = {{"actual: "},
                                      {"nearer", NEARER_COLORS[1]},
                                      {" / "},
                                      {"farther", FARTHER_COLORS[1]},
                                      {fmt::format(" by up to {:.3g}%  ", 100 * largest)}};
  if (std::ranges::count(texels.pixels, TexelMatch::forgiven) > 0)
    legend.push_back({"forgiven", FORGIVEN_COLOR});
  return {with_caption(expected_preview, {{"expected"}}), with_caption(scale.paint(actual), {{"actual"}}),
          with_caption(heat, legend)};
}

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
    Rgba& pixel = marked.pixels[index];
    const TexelMatch match = comparison.pixels.pixels[index];
    if (match == TexelMatch::same) pixel = blended(pixel, DIMMING_COLOR, 0.7F);
    if (match == TexelMatch::forgiven) pixel = FORGIVEN_COLOR;
    if (match == TexelMatch::wrong) pixel = STALE_RED;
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
