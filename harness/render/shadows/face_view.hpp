#pragma once

#include "render/shadows/atlas_encoding.hpp"
#include "shaders/layouts.h"

namespace shadowbench {

/// Writes how shaders see one view, field by field, so that `seen` may be mapped memory. Its layer means
/// nothing unless the group has tiles.
inline void write_face_view(const ViewGroup& views, const AtlasEncoding& depth, std::uint32_t face,
                            shader::FaceView& seen) {
  const shadow_cache::FaceAxes axes = views.axes(face);
  const auto vector = [](const shadow_cache::Vec3& values) {
    return glm::vec3(values[0], values[1], values[2]);
  };
  seen.right = vector(axes.right);
  seen.depth_scale = depth.scale;
  seen.down = vector(axes.down);
  seen.depth_bias = depth.bias;
  seen.forward = vector(axes.forward);
  seen.layer = views.tile(face).layer;
  seen.position = vector(views.geometry.origin);
  seen.unused = 0;
}

}  // namespace shadowbench
