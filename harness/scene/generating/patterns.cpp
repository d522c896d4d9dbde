#include "scene/generating/patterns.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "scene/random.hpp"
#include "scene/transform.hpp"

namespace shadowbench {
namespace {

/// 1 inside a shape and 0 outside, with a short ramp at its edge.
double soft_edge(double depth_inside) {
  return std::clamp(depth_inside * 16 + 0.5, 0.0, 1.0);
}

/// `offset` is from the centre of a cell one unit wide.
double leaf_cover(glm::dvec2 offset, SeededRandom random) {
  const glm::dvec2 axis = unit_circle(random.between(0, 180));
  const double along = glm::dot(offset, axis) / random.between(0.46, 0.56);
  const double across = std::abs(offset.x * axis.y - offset.y * axis.x);
  return soft_edge(0.3 * (1 - along * along) - across);
}

/// How much of the pattern's colour shows at `uv`.
double pattern_cover(const Pattern& pattern, glm::dvec2 uv) {
  const glm::dvec2 scaled = uv * static_cast<double>(pattern.count);
  const glm::uvec2 cell(scaled);
  const glm::dvec2 offset = glm::fract(scaled) - 0.5;
  SeededRandom random(pattern.seed, cell.y * pattern.count + cell.x);
  switch (pattern.kind) {
    case PatternKind::checker:
      return (cell.x + cell.y + 1) % 2;
    case PatternKind::gradient:
      return uv.x;
    case PatternKind::stripes:
      return (cell.x + 1) % 2;
    case PatternKind::leaves:
      return leaf_cover(offset, random);
    case PatternKind::noise:
      return random.between(0, 1);
    case PatternKind::blinds:
      return soft_edge(0.3 - std::abs(offset.y));
    case PatternKind::window:
      return soft_edge(0.4 - std::max(std::abs(offset.x), std::abs(offset.y)));
    case PatternKind::dots:
      return soft_edge(0.38 - glm::length(offset));
  }
  return 0;
}

}  // namespace

ColorImage draw_pattern(const Pattern& pattern, std::uint32_t width, std::uint32_t height) {
  const Rgba ink = pattern.color;
  const Rgba paper = pattern.background.value_or(
      pattern.kind >= PatternKind::blinds ? Rgba{0, 0, 0, 255} : Rgba{ink.r, ink.g, ink.b, 0});
  ColorImage image(width, height);
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      const double cover = pattern_cover(pattern, {(x + 0.5) / width, (y + 0.5) / height});
      const auto blend = [cover](int from, int to) {
        return static_cast<std::uint8_t>(std::lround(from + (to - from) * cover));
      };
      image.at(x, y) = {blend(paper.r, ink.r), blend(paper.g, ink.g), blend(paper.b, ink.b),
                        blend(paper.a, ink.a)};
    }
  }
  return image;
}

}  // namespace shadowbench
