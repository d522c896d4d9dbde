#include "image/depth_comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include <fmt/format.h>

namespace shadowbench {
namespace {

/// A bend in depth above this is a silhouette.
constexpr float SILHOUETTE_STEP = 0.02F;
/// One side of a square whose edge runs through texel centres may flip whole. That is an eighth of the texels
/// beside its silhouette; moving it sideways by one texel flips a quarter.
constexpr std::uint64_t SILHOUETTE_TEXELS_PER_FLIP = 6;
constexpr std::uint64_t FLIPS_ALWAYS_ALLOWED = 4;
constexpr std::uint64_t SILHOUETTE_TEXELS_PER_SPECK = 100;

/// A texel and those around it. Past the border of its face, the nearest one stands in.
template <class Pixel>
class Around {
 public:
  Around(const Image<Pixel>& image, Faces faces, std::uint32_t x, std::uint32_t y) {
    const std::uint32_t face = face_width(image, faces);
    const std::array columns = {x % face == 0 ? x : x - 1, x, x % face == face - 1 ? x : x + 1};
    const std::array rows = {y == 0 ? y : y - 1, y, y == image.height - 1 ? y : y + 1};
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = image.at(columns[i % 3], rows[i / 3]);
  }

  Pixel operator()(int right, int down) const { return values_[4 + right + 3 * down]; }
  [[nodiscard]] const std::array<Pixel, 9>& all() const { return values_; }

 private:
  std::array<Pixel, 9> values_;
};

/// The gentler of the two steps along each axis, so that a silhouette does not count as a slope. The end of
/// the range cuts the step to an empty texel short, which matters only under coarse snapping: there the other
/// one counts.
float surface_slope(const Around<float>& at, const DepthTolerance& tolerance) {
  const auto along = [&](float previous, float next) {
    const float in = at(0, 0) - previous;
    const float out = next - at(0, 0);
    if (tolerance.sub_pixel_bits < 8 && (previous == 1) != (next == 1)) return std::abs(next == 1 ? in : out);
    return in * out > 0 ? std::min(std::abs(in), std::abs(out)) : 0;
  };
  return along(at(-1, 0), at(1, 0)) + along(at(0, -1), at(0, 1));
}

/// Rasterisers snap vertices, so a steep surface may sit twice that far apart in two.
float slope_share(const DepthTolerance& tolerance) {
  return 2 * tolerance.snap();
}

bool within_span(float value, const Around<float>& at, const DepthTolerance& tolerance) {
  const auto [least, most] = std::ranges::minmax(at.all());
  // A surface one texel wide has a slope that no neighbour shows. Its share is capped, so that a caster of
  // one texel still fails at three times the tolerance.
  const float margin = tolerance.depth + std::min(tolerance.depth, (most - least) * slope_share(tolerance));
  return value >= least - margin && value <= most + margin;
}

std::uint64_t silhouette_texels(const DepthImage& image, Faces faces) {
  std::uint64_t count = 0;
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      const Around at(image, faces, x, y);
      const float bend = std::max(std::abs(at(-1, 0) + at(1, 0) - 2 * at(0, 0)),
                                  std::abs(at(0, -1) + at(0, 1) - 2 * at(0, 0)));
      count += bend > SILHOUETTE_STEP ? 1 : 0;
    }
  }
  return count;
}

/// None from 8 sub-pixel bits up. With fewer, the tip of a corner, a sliver or a distant leaf can gain or
/// lose the only texels that it has.
std::uint64_t allowed_strays(std::uint64_t silhouette, const DepthTolerance& tolerance) {
  const float further_snap = tolerance.snap() - DepthTolerance{}.snap();
  return static_cast<std::uint64_t>(std::ceil(static_cast<float>(silhouette) * further_snap / 4));
}

struct TexelPlace {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
};

/// Whether it lies in a 2 x 2 block of texels that all differ.
bool in_patch(const Image<TexelMatch>& texels, TexelPlace place) {
  const auto differs = [&texels](std::uint32_t x, std::uint32_t y) {
    return x < texels.width && y < texels.height && texels.at(x, y) != TexelMatch::same;
  };
  for (const std::uint32_t x : {place.x - 1, place.x + 1}) {
    for (const std::uint32_t y : {place.y - 1, place.y + 1}) {
      if (differs(x, place.y) && differs(place.x, y) && differs(x, y)) return true;
    }
  }
  return false;
}

/// Marks as wrong, and lists, every texel past the tolerance.
std::vector<TexelPlace> mark_differences(const DepthImage& expected, const DepthImage& actual,
                                         const DepthTolerance& tolerance, Faces faces,
                                         Image<TexelMatch>& texels) {
  std::vector<TexelPlace> places;
  for (std::uint32_t y = 0; y < expected.height; ++y) {
    for (std::uint32_t x = 0; x < expected.width; ++x) {
      const float gap = std::abs(actual.at(x, y) - expected.at(x, y));
      if (actual.at(x, y) == expected.at(x, y) || gap <= tolerance.depth) continue;
      const float slope = std::min(surface_slope({expected, faces, x, y}, tolerance),
                                   surface_slope({actual, faces, x, y}, tolerance));
      if (gap <= tolerance.depth + slope * slope_share(tolerance)) continue;
      texels.at(x, y) = TexelMatch::wrong;
      places.push_back({x, y});
    }
  }
  return places;
}

}  // namespace

DepthComparison compare_depths(const DepthImage& expected, const DepthImage& actual,
                               const DepthTolerance& tolerance, Faces faces) {
  DepthComparison result{.texels = {expected.width, expected.height}, .faces = faces};
  const std::vector<TexelPlace> differing =
      mark_differences(expected, actual, tolerance, faces, result.texels);
  if (differing.empty()) return result;

  std::vector<TexelPlace> flips;
  std::vector<TexelPlace> specks;
  for (const auto [x, y] : differing) {
    if (in_patch(result.texels, {x, y})) continue;
    if (within_span(actual.at(x, y), {expected, faces, x, y}, tolerance) &&
        within_span(expected.at(x, y), {actual, faces, x, y}, tolerance)) {
      flips.push_back({x, y});
    } else if (tolerance.specks &&
               std::ranges::count(Around(result.texels, faces, x, y).all(), TexelMatch::same) >= 7) {
      specks.push_back({x, y});
    }
  }
  const auto forgive = [&result](const std::vector<TexelPlace>& places, std::uint64_t allowed) {
    if (places.size() > allowed) return;
    for (const auto [x, y] : places) result.texels.at(x, y) = TexelMatch::forgiven;
    result.forgiven += places.size();
  };
  const std::uint64_t silhouette = silhouette_texels(expected, faces);
  forgive(flips, std::max(FLIPS_ALWAYS_ALLOWED, silhouette / SILHOUETTE_TEXELS_PER_FLIP));
  forgive(specks, silhouette / SILHOUETTE_TEXELS_PER_SPECK);
  std::vector<TexelPlace> strays = differing;
  std::erase_if(strays, [&](TexelPlace place) {
    return result.texels.at(place.x, place.y) != TexelMatch::wrong ||
           (!tolerance.specks && in_patch(result.texels, place));
  });
  forgive(strays, allowed_strays(silhouette, tolerance));

  for (const auto [x, y] : differing) {
    if (result.texels.at(x, y) != TexelMatch::wrong) continue;
    ++result.wrong;
    const float gap = actual.at(x, y) - expected.at(x, y);
    if (std::abs(gap) <= std::abs(result.worst)) continue;
    result.worst = gap;
    result.worst_x = x;
    result.worst_y = y;
  }
  return result;
}

std::string mismatch_text(const DepthComparison& comparison) {
  const Image<TexelMatch>& texels = comparison.texels;
  const std::uint32_t side = face_width(texels, comparison.faces);
  const std::string face = face_label(comparison.faces, texels.width / side, comparison.worst_x / side);
  return fmt::format("{} {}; the worst, at ({}, {}){}{}, is {:.2f}% of the range {}", comparison.wrong,
                     comparison.wrong == 1 ? "texel differs" : "texels differ", comparison.worst_x % side,
                     comparison.worst_y, face.empty() ? "" : " of face ", face,
                     100 * std::abs(comparison.worst), comparison.worst < 0 ? "nearer" : "farther");
}

std::string face_label(Faces faces, std::uint32_t count, std::uint32_t face) {
  constexpr std::array<std::string_view, 6> LABELS = {"+x", "-x", "+y", "-y", "+z", "-z"};
  if (count == 1) return "";
  return faces == Faces::cube ? std::string(LABELS.at(face)) : fmt::format("c{}", face);
}

}  // namespace shadowbench
