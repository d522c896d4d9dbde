// What the host writes for cookie fills and the lit view, in a form that both C++ and GLSL compile.
#ifndef SHADOWBENCH_SHADERS_VIEW_LAYOUTS_H
#define SHADOWBENCH_SHADERS_VIEW_LAYOUTS_H

#include "layouts.h"

#ifdef __cplusplus
namespace shadowbench::shader {
#endif

// The largest half float.
const float BRIGHTEST_COOKIE = 65504.0F;

struct FillConstants {
  // Tint times gain.
  vec3 scale;
  // 0 stretches across, and 1 down.
  uint axis;
  uint resolution;
};

struct ViewConstants {
  // As in FaceView, with depth near_plane / w.
  vec3 right;
  float near_plane;
  vec3 down;
  float ambient;
  vec3 forward;
  uint light_count;
  vec3 position;
  uint material;
  uint cutout;
  // Suns follow the `light_count` other lights.
  uint sun_count;
};

const uint LIGHT_IS_SPOT = 1U;
const uint LIGHT_HAS_COOKIE = 2U;

// A face, or one sheet of a cascade.
struct ViewMap {
  // These three are a sheet's. Its window is left, top, right and bottom, in texels.
  OrthographicView sheet;
  vec4 window;
  float camera_depth;
  // Its tile's corner.
  uint x;
  uint y;
  uint layer;
};

// Positions are measured from the camera.
struct ViewLight {
  // A spot's face, or a point light's first: as it is now, and as its map was drawn. A sun has a direction.
  FaceView face;
  FaceView drawn;
  // Colour times intensity.
  vec3 power;
  float range;
  // The cone's edges, as distances between unit vectors: a narrow cone's cosine would round to 1.
  float inner_chord;
  float outer_chord;
  uint flags;
  uint cookie_layer;
  // A range of the ViewMaps, which is empty for a light that casts no shadows.
  uint first_map;
  uint end_map;
  uint atlas;
  uint map_size;
};

#ifdef __cplusplus
}  // namespace shadowbench::shader
#endif

#endif
