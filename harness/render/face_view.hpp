#pragma once

#include <shadow_cache/faces.hpp>

#include "render/atlases.hpp"
#include "render/depth_encoding.hpp"
#include "shaders/layouts.h"

namespace shadowbench {

/// How shaders see one face of a light. Its layer means nothing unless the light has a map.
inline shader::FaceView face_view(const LightState& light, std::uint32_t face) {
  const shadow_cache::FaceAxes axes =
      light.kind == LightKind::point
          ? shadow_cache::point_face_axes(face)
          : shadow_cache::spot_axes({light.direction.x, light.direction.y, light.direction.z},
                                    light.outer_angle);
  const auto vector = [](const shadow_cache::Vec3& axis) { return glm::vec3(axis[0], axis[1], axis[2]); };
  const AtlasEncoding depth(light.range);
  return {.right = vector(axes.right),
          .depth_scale = depth.scale,
          .down = vector(axes.down),
          .depth_bias = depth.bias,
          .forward = vector(axes.forward),
          .layer = atlas_layer(light, face),
          .position = light.position};
}

}  // namespace shadowbench
