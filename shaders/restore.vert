#version 460
// One rectangle of one layer for each instance, drawn with six vertices and no vertex buffer.
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_viewport_layer_array : require
#include "layouts.h"

layout(binding = 3) readonly buffer Rects { RestoredRect rects[]; };

layout(location = 0) flat out uint layer;

void main() {
  const RestoredRect rect = rects[gl_InstanceIndex];
  const bool at_right = (0x32 >> gl_VertexIndex & 1) != 0;
  const bool at_bottom = (0x2c >> gl_VertexIndex & 1) != 0;
  gl_Position = vec4(at_right ? rect.right : rect.left, at_bottom ? rect.bottom : rect.top, 0, 1);
  gl_Layer = int(rect.layer);
  layer = rect.layer;
}
