// Other renderers' depth values as distance over range.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "image/image.hpp"

namespace shadowbench {

enum class DepthKind : std::uint8_t {
  linear,    ///< Distance from the light over the far plane: this program's own.
  distance,  ///< Distance from the light, in the scene's units.
  planar,    ///< Depth along the face's axis over the far plane.
  hardware,  ///< A perspective depth buffer: 0 at the near plane and 1 at the far.
  reversed,  ///< 1 at the near plane and 0 at the far.
};
inline constexpr std::array<std::string_view, 5> DEPTH_KIND_NAMES = {"linear", "distance", "planar",
                                                                     "hardware", "reversed"};

struct DepthEncoding {
  DepthKind kind = DepthKind::linear;
  double near_plane = 0.05;
  /// Every kind but `linear` needs it.
  std::optional<double> far_plane;
  /// Whether the bottom row comes first.
  bool flipped = false;
  /// Half a face's vertical field of view, in degrees.
  double outer_angle = 45;
};

/// Distance over `range`, and 1 past it. With no far plane `range` is unused, and finite values stay as they
/// are.
DepthImage decoded_depths(DepthImage stored, const DepthEncoding& encoding, double range);

/// The same for an orthographic map, in which every kind is linear in depth: the share of the way from
/// `start` to `end`, with 0 before it and 1 past it. With no far plane, the map's planes are those two.
DepthImage decoded_orthographic_depths(DepthImage stored, const DepthEncoding& encoding, double start,
                                       double end);

}  // namespace shadowbench
