#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "image/image.hpp"

namespace shadowbench {

enum class PatternKind : std::uint8_t { checker, gradient, stripes, leaves, noise, blinds, window, dots };

/// In the order of PatternKind.
inline constexpr std::array<std::string_view, 8> PATTERN_NAMES = {"checker", "gradient", "stripes", "leaves",
                                                                  "noise",   "blinds",   "window",  "dots"};

struct Pattern {
  PatternKind kind = PatternKind::checker;
  /// Cells along each side.
  std::uint32_t count = 4;
  std::uint32_t seed = 1;
  Rgba color{255, 255, 255, 255};
  /// By default opaque black for the cookie patterns (blinds, window and dots), else `color` with alpha 0.
  std::optional<Rgba> background;
};

ColorImage draw_pattern(const Pattern& pattern, std::uint32_t width, std::uint32_t height);

}  // namespace shadowbench
