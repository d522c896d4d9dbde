#include "image/depth_pictures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "image/lettering.hpp"

namespace shadowbench {
namespace {

constexpr Rgba NOTHING_COLOR = {14, 20, 48, 255};
constexpr Rgba NEAR_COLOR = {255, 248, 225, 255};
constexpr Rgba FAR_COLOR = {78, 84, 110, 255};
constexpr Rgba MARGIN_COLOR = {0, 0, 0, 255};
constexpr Rgba TEXT_COLOR = {225, 225, 225, 255};
constexpr Rgba FORGIVEN_COLOR = {200, 190, 60, 255};
constexpr std::array<Rgba, 2> NEARER_COLORS = {{{190, 30, 30, 255}, {255, 130, 60, 255}}};
constexpr std::array<Rgba, 2> FARTHER_COLORS = {{{30, 90, 230, 255}, {80, 220, 255, 255}}};

constexpr std::uint32_t READABLE_WIDTH = 640;
constexpr std::uint32_t READABLE_HEIGHT = 192;
constexpr std::uint32_t TEXT_ZOOM = 2;
constexpr std::uint32_t TEXT_BAND = 26;
constexpr std::uint32_t TEXT_INSET = 5;

Rgba blended(Rgba from, Rgba to, float share) {
  const auto channel = [share](float a, float b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, std::clamp(share, 0.0F, 1.0F))));
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), 255};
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
      pixel = texels.pixels[i] == TexelMatch::same ? blended({24, 24, 24}, pixel, 0.25F) : FORGIVEN_COLOR;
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

}  // namespace shadowbench
