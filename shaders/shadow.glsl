// Places a caster's vertex. Both recorders run this same code, which is what makes their atlases equal bit
// for bit.
#extension GL_ARB_shader_viewport_layer_array : require
#include "layouts.h"

layout(binding = 0) readonly buffer Models { mat4 models[]; };
#ifdef ORTHOGRAPHIC
layout(binding = 1) readonly buffer Views { OrthographicView views[]; };
#else
layout(binding = 1) readonly buffer Views { FaceView views[]; };
#endif
layout(binding = 2) readonly buffer Entries { DrawEntry entries[]; };
layout(push_constant) uniform Constants { DrawConstants constants; };

layout(location = 0) in vec3 position;

invariant gl_Position;

DrawEntry draw_entry() {
  DrawEntry entry = DrawEntry(gl_InstanceIndex, constants.view, constants.material);
  if (constants.view == VIEW_FROM_ENTRY) entry = entries[gl_InstanceIndex];
  return entry;
}

uint view_of(DrawEntry entry) {
  return entry.view & ((1U << SCISSOR_SHIFT) - 1U);
}

// Whether the model and the view together reverse the order of a triangle's corners.
bool is_mirrored(DrawEntry entry) {
  const uint view = view_of(entry);
#ifdef ORTHOGRAPHIC
  const vec3 forward = -views[view].nearness;
#else
  const vec3 forward = views[view].forward;
#endif
  return (dot(cross(views[view].right, views[view].down), forward) < 0) != (determinant(mat3(models[entry.slot])) < 0);
}

void place_vertex(DrawEntry entry, vec3 vertex) {
  const uint view_index = view_of(entry);
#ifdef ORTHOGRAPHIC
  // The translations cancel first, so that a cascade far from the world's origin is as sharp as one near it.
  const OrthographicView view = views[view_index];
  const mat4 model = models[entry.slot];
  precise const vec3 placed = model[3].xyz - view.position;
  precise const vec3 offset = mat3(model) * vertex + placed;
  gl_Position = vec4(dot(offset, view.right) + view.x, dot(offset, view.down) + view.y, dot(offset, view.nearness) + view.z, 1);
#else
  const FaceView view = views[view_index];
  const vec3 offset = (models[entry.slot] * vec4(vertex, 1)).xyz - view.position;
  const float w = dot(offset, view.forward);
  gl_Position = vec4(dot(offset, view.right), dot(offset, view.down), view.depth_scale * w + view.depth_bias, w);
#endif
  gl_Layer = int(view.layer);
  gl_ViewportIndex = int(entry.view >> SCISSOR_SHIFT);
}
