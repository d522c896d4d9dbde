// Data that the host writes and shaders read, in a form that both C++ and GLSL compile.
#ifndef SHADOWBENCH_SHADERS_LAYOUTS_H
#define SHADOWBENCH_SHADERS_LAYOUTS_H

#ifdef __cplusplus
#include <cstdint>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace shadowbench::shader {
using glm::vec3;
using glm::vec4;
using uint = std::uint32_t;
#endif

// One face. With d the offset from the light, a vertex goes to clip space as
// (d.right, d.down, depth_scale * w + depth_bias, w), where w = d.forward.
struct FaceView {
  vec3 right;
  float depth_scale;
  vec3 down;
  float depth_bias;
  vec3 forward;
  uint layer;
  vec3 position;
  uint unused;
};

// The same for an orthographic view, whose clip space is (d.right + x, d.down + y, d.nearness + z, 1). The
// three offsets also hold what rounding took from `position`.
struct OrthographicView {
  vec3 right;
  float x;
  vec3 down;
  float y;
  vec3 nearness;
  float z;
  vec3 position;
  uint layer;
};

// One mesh in one redraw. A multi-draw finds these by instance index.
struct DrawEntry {
  uint slot;
  // The bits from SCISSOR_SHIFT up choose the scissor.
  uint view;
  uint material;
};
const uint SCISSOR_SHIFT = 28U;

// A direct draw's instance index is its slot, and these give the rest. A view of VIEW_FROM_ENTRY says that
// the draw is part of a multi-draw.
struct DrawConstants {
  uint view;
  uint material;
};
const uint VIEW_FROM_ENTRY = 0xffffffffU;

// A rectangle to copy from the static layer, from -1 to 1 across the layer.
struct RestoredRect {
  float left;
  float top;
  float right;
  float bottom;
  uint layer;
};

struct Material {
  vec4 albedo;
  // u' = dot(u_row, (u, v, 1)), and likewise v'.
  vec3 u_row;
  float alpha_cutoff;
  vec3 v_row;
  // 1 for the front, -1 for the back, or 0.
  float culled_side;
  vec3 displace;
  float unused;
};

struct ComparedTile {
  uint x;
  uint y;
  uint layer;
  uint differing;
};
const uint COMPARE_GROUP_SIDE = 8U;

#ifdef __cplusplus
}  // namespace shadowbench::shader
#endif

#endif
