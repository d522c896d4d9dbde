// How each face of a light looks at the world. Rectangles in a plan follow these conventions.
#pragma once

#include <cstdint>
#include <string_view>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

inline constexpr std::uint32_t POINT_FACES = 6;

constexpr std::uint32_t face_count(LightKind kind) {
  return kind == LightKind::point ? POINT_FACES : 1;
}

/// "+x", "-x", "+y", "-y", "+z", "-z", or "spot".
std::string_view face_name(LightKind kind, std::uint32_t face);

/// Oriented as Vulkan orients cube-map faces.
inline constexpr std::array<FaceAxes, POINT_FACES> CUBE_AXES = {{
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}},
    {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
    {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
}};

const FaceAxes& point_face_axes(std::uint32_t face);

/// With f the unit direction, right is f × (0, 1, 0), or f × (0, 0, 1) when |f.y| > 0.99, and the top of
/// the image is toward right × f.
FaceAxes spot_axes(const Vec3& direction, float outer_angle_degrees);

FaceAxes face_axes(const Lights& lights, std::uint32_t light, std::uint32_t face);

}  // namespace shadow_cache
