#include "image/depth_encoding.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shadowbench {
namespace {

/// `stretch` is the length of the texel's ray per unit along the face's axis.
double stored_distance(double value, const DepthEncoding& encoding, double stretch) {
  const double near = encoding.near_plane;
  const double far = *encoding.far_plane;
  if (encoding.kind == DepthKind::distance) return value;
  if (encoding.kind == DepthKind::linear) return value * far;
  if (encoding.kind == DepthKind::planar) return value * far * stretch;
  const double nearness = std::clamp(encoding.kind == DepthKind::reversed ? value : 1 - value, 0.0, 1.0);
  return near * far / (near + nearness * (far - near)) * stretch;
}

}  // namespace

DepthImage decoded_depths(DepthImage stored, const DepthEncoding& encoding, double range) {
  if (encoding.flipped) flip_rows(stored);
  if (!encoding.far_plane) {
    std::ranges::replace(stored.pixels, INFINITY, 1.0F);
    return stored;
  }

  const std::uint32_t face = face_width(stored, Faces::cube);
  const double texel = 2 * std::tan(encoding.outer_angle * std::numbers::pi / 180) / stored.height;
  for (std::uint32_t y = 0; y < stored.height; ++y) {
    for (std::uint32_t x = 0; x < stored.width; ++x) {
      const double stretch =
          std::hypot((x % face + 0.5 - face / 2.0) * texel, (y + 0.5 - stored.height / 2.0) * texel, 1.0);
      float& value = stored.at(x, y);
      value = static_cast<float>(std::min(stored_distance(value, encoding, stretch) / range, 1.0));
    }
  }
  return stored;
}

DepthImage decoded_orthographic_depths(DepthImage stored, const DepthEncoding& encoding, double start,
                                       double end) {
  if (encoding.flipped) flip_rows(stored);
  const double near = encoding.far_plane ? encoding.near_plane : start;
  const double far = encoding.far_plane.value_or(end);
  for (float& value : stored.pixels) {
    const double share = encoding.kind == DepthKind::reversed ? 1.0 - value : value;
    const double distance = encoding.kind == DepthKind::distance ? value : near + share * (far - near);
    value = static_cast<float>(std::clamp((distance - start) / (end - start), 0.0, 1.0));
  }
  return stored;
}

}  // namespace shadowbench
