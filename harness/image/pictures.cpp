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
constexpr Rgba FRAME_COLOR = {110, 120, 150, 255};
constexpr Rgba REDRAWN_COLOR = {255, 120, 20, 255};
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
template <class Pixel>
void fill_box(Image<Pixel>& picture, std::uint32_t left, std::uint32_t top, std::uint32_t right,
              std::uint32_t bottom, Pixel color) {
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

void write_caption(ColorImage& picture, const std::vector<CaptionWords>& caption) {
  std::uint32_t left = TEXT_INSET;
  for (const CaptionWords& words : caption) {
    left = write_text(picture, left, picture.height - TEXT_BAND + TEXT_INSET, words.text, words.color,
                      TEXT_ZOOM);
  }
}

ColorImage with_caption(const ColorImage& map, Faces kind, const std::vector<CaptionWords>& caption) {
  const std::uint32_t face = face_width(map, kind);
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
    write_text(picture, i * pitch + TEXT_INSET, TEXT_INSET, face_label(kind, faces, i), TEXT_COLOR,
               TEXT_ZOOM);
  }
  write_caption(picture, caption);
  return picture;
}

/// A tile at `side` pixels, framed, with its label in the corner as far as it fits.
ColorImage tile_picture(const PicturedTile& tile, std::uint32_t side) {
  const ColorImage preview = depth_preview(tile.depths);
  const std::uint32_t size = preview.width;
  Image<std::uint8_t> redrawn(side, side);
  for (const TexelBox& box : tile.redrawn) {
    // Rounded outward, so that a strip thinner than a pixel still shows.
    const auto end = [&](std::uint32_t texel) { return (texel * side + size - 1) / size; };
    fill_box<std::uint8_t>(redrawn, box.x * side / size, box.y * side / size, end(box.x + box.width),
                           end(box.y + box.height), 1);
  }
  ColorImage picture(side, side);
  for (std::uint32_t y = 0; y < side; ++y) {
    for (std::uint32_t x = 0; x < side; ++x) {
      const bool on_frame = x == 0 || y == 0 || x == side - 1 || y == side - 1;
      const Rgba color = on_frame ? FRAME_COLOR : preview.at(x * size / side, y * size / side);
      picture.at(x, y) = redrawn.at(x, y) != 0 ? blended(color, REDRAWN_COLOR, 0.6F) : color;
    }
  }
  std::string light = tile.light;
  std::ranges::replace_if(light, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  const std::uint32_t zoom = side >= READABLE_HEIGHT ? TEXT_ZOOM : 1;
  std::uint32_t top = 4 * zoom;
  for (const std::string& line : {light.substr(0, side), tile.face}) {
    // Written once to learn its width.
    const std::uint32_t end = write_text(picture, 4 * zoom, top, line, LABEL_COLOR, zoom);
    fill_box(picture, 3 * zoom, top - zoom, end + zoom, top + 10 * zoom, MARGIN_COLOR);
    write_text(picture, 4 * zoom, top, line, LABEL_COLOR, zoom);
    top += 11 * zoom;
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

ColorImage captioned_preview(const DepthImage& depths, Faces faces, std::string_view caption) {
  return with_caption(depth_preview(depths), faces, {{std::string(caption)}});
}

ColorImage tiles_picture(std::uint32_t width, std::uint32_t height, std::span<const PicturedTile> tiles,
                         std::string_view caption) {
  constexpr std::uint32_t LABELLED_SIDE = 64;
  std::uint32_t smallest = width;
  for (const PicturedTile& tile : tiles) smallest = std::min(smallest, tile.depths.width);
  constexpr std::uint32_t LONGEST_SIDE = 4096;
  const std::uint32_t pixels = std::min(std::max(width * LABELLED_SIDE / smallest, 2 * READABLE_WIDTH),
                                        LONGEST_SIDE * width / std::max(width, height));
  const auto scaled = [&](std::uint32_t texels) { return texels * pixels / width; };
  ColorImage picture(pixels, scaled(height) + TEXT_BAND, MARGIN_COLOR);
  for (const PicturedTile& tile : tiles) {
    const ColorImage drawn = tile_picture(tile, scaled(tile.depths.width));
    for (std::uint32_t y = 0; y < drawn.height; ++y)
      std::copy_n(&drawn.at(0, y), drawn.width, &picture.at(scaled(tile.x), scaled(tile.y) + y));
  }
  write_caption(picture, {{std::string(caption) + "   "}, {"redrawn", REDRAWN_COLOR}});
  return picture;
}

DifferencePictures difference_pictures(const DepthImage& expected, const DepthImage& actual,
                                       const Image<TexelMatch>& texels, Faces faces) {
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
  return {with_caption(expected_preview, faces, {{"expected"}}),
          with_caption(scale.paint(actual), faces, {{"actual"}}), with_caption(heat, faces, legend)};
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
