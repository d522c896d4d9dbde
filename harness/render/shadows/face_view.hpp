// How shaders see a view. These write field by field, so that `seen` may be mapped memory.
#pragma once

#include <glm/geometric.hpp>

#include "render/shadows/atlas_encoding.hpp"
#include "shaders/layouts.h"

namespace shadowbench {

template <class Real>
glm::vec<3, Real> glm_vector(const std::array<Real, 3>& values) {
  return {values[0], values[1], values[2]};
}

inline void write_face_view(const shadow_cache::FaceAxes& axes, glm::vec3 position,
                            const AtlasEncoding& depth, std::uint32_t layer, shader::FaceView& seen) {
  seen.right = glm_vector(axes.right);
  seen.depth_scale = depth.scale;
  seen.down = glm_vector(axes.down);
  seen.depth_bias = depth.bias;
  seen.forward = glm_vector(axes.forward);
  seen.layer = layer;
  seen.position = position;
  seen.unused = 0;
}

/// Its position is measured from `base`.
inline void write_face_view(const shadow_cache::View& view, const glm::dvec3& base, shader::FaceView& seen) {
  write_face_view(view.axes, glm_vector(view.origin) - base, AtlasEncoding(view.far_plane), view.tile.layer,
                  seen);
}

/// Depth is stored from 1 at the near plane to 0 at the far one.
inline void write_orthographic_view(const shadow_cache::View& view, const glm::dvec3& base,
                                    shader::OrthographicView& seen) {
  const glm::dvec3 origin = glm_vector(view.origin) - base;
  const glm::vec3 position(origin);
  const auto rounded_off = [lost = glm::dvec3(position) - origin](const glm::dvec3& axis) {
    return glm::dot(lost, axis);
  };
  const double per_depth = 1 / (double{view.far_plane} - view.near_plane);
  const glm::dvec3 nearness = glm::dvec3(glm_vector(view.axes.forward)) * -per_depth;
  seen.right = glm_vector(view.axes.right);
  seen.x = static_cast<float>(rounded_off(glm_vector(view.axes.right)));
  seen.down = glm_vector(view.axes.down);
  seen.y = static_cast<float>(rounded_off(glm_vector(view.axes.down)));
  seen.nearness = nearness;
  seen.z = static_cast<float>(view.far_plane * per_depth + rounded_off(nearness));
  seen.position = position;
  seen.layer = view.tile.layer;
}

}  // namespace shadowbench
