#include "image/view_comparison.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>

namespace shadowbench {
namespace {

/// Of 255. A sample is rounded to sRGB, read back and rounded again, and Vulkan lets each step be off by one.
constexpr int ROUNDING_LEVELS = 3;
constexpr double MOST_WRONG_SHARE = 0.001;
constexpr double MOST_FORGIVEN_SHARE = 0.02;
constexpr std::array VIEW_CHANNELS = {&Rgba::r, &Rgba::g, &Rgba::b};

bool alike_but_for_rounding(Rgba a, Rgba b) {
  return std::ranges::all_of(
      VIEW_CHANNELS, [&](auto channel) { return std::abs(a.*channel - b.*channel) <= ROUNDING_LEVELS; });
}

/// Whether each channel lies within what the 3 x 3 pixels around (x, y) span.
bool among_neighbours(Rgba color, const ColorImage& picture, std::uint32_t x, std::uint32_t y) {
  return std::ranges::all_of(VIEW_CHANNELS, [&](auto channel) {
    int least = 255;
    int most = 0;
    for (std::uint32_t row = std::max(y, 1U) - 1; row < std::min(y + 2, picture.height); ++row) {
      for (std::uint32_t column = std::max(x, 1U) - 1; column < std::min(x + 2, picture.width); ++column) {
        least = std::min<int>(least, picture.at(column, row).*channel);
        most = std::max<int>(most, picture.at(column, row).*channel);
      }
    }
    return color.*channel >= least - ROUNDING_LEVELS && color.*channel <= most + ROUNDING_LEVELS;
  });
}

template <class Judge>
ViewComparison judge_pixels(const ColorImage& expected, Judge judge) {
  ViewComparison comparison{.pixels = {expected.width, expected.height}};
  for (std::uint32_t y = 0; y < expected.height; ++y) {
    for (std::uint32_t x = 0; x < expected.width; ++x) {
      const TexelMatch match = comparison.pixels.at(x, y) = judge(x, y);
      comparison.wrong += match == TexelMatch::wrong ? 1 : 0;
      comparison.forgiven += match == TexelMatch::forgiven ? 1 : 0;
    }
  }
  return comparison;
}

}  // namespace

bool ViewComparison::matches() const {
  const auto count = static_cast<double>(pixels.pixels.size());
  return static_cast<double>(wrong) <= MOST_WRONG_SHARE * count &&
         static_cast<double>(forgiven) <= MOST_FORGIVEN_SHARE * count;
}

ViewComparison compare_views(const ColorImage& expected, const ColorImage& actual) {
  return judge_pixels(expected, [&](std::uint32_t x, std::uint32_t y) {
    if (alike_but_for_rounding(expected.at(x, y), actual.at(x, y))) return TexelMatch::same;
    const bool on_edge = among_neighbours(actual.at(x, y), expected, x, y) &&
                         among_neighbours(expected.at(x, y), actual, x, y);
    return on_edge ? TexelMatch::forgiven : TexelMatch::wrong;
  });
}

ViewComparison compare_views_exactly(const ColorImage& expected, const ColorImage& actual) {
  return judge_pixels(expected, [&](std::uint32_t x, std::uint32_t y) {
    return expected.at(x, y) == actual.at(x, y) ? TexelMatch::same : TexelMatch::wrong;
  });
}

std::string mismatch_text(const ViewComparison& comparison) {
  return fmt::format("{} of {} pixels differ, {} of them only as a shifted edge would",
                     comparison.wrong + comparison.forgiven, comparison.pixels.pixels.size(),
                     comparison.forgiven);
}

}  // namespace shadowbench
