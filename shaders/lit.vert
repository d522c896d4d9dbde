#version 460
#extension GL_GOOGLE_include_directive : require
#include "view_layouts.h"

layout(binding = 0) readonly buffer Models { mat4 models[]; };
layout(binding = 1) readonly buffer Materials { Material materials[]; };
layout(push_constant) uniform Constants { ViewConstants view; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 uv_and_alpha;

layout(location = 0) out vec3 from_camera;
layout(location = 1) out vec3 uv_and_fade;
layout(location = 2) flat out float culled_side;

invariant gl_Position;

void main() {
  from_camera = (models[gl_InstanceIndex] * vec4(position + materials[view.material].displace, 1)).xyz - view.position;
  culled_side = materials[view.material].culled_side * (determinant(mat3(models[gl_InstanceIndex])) < 0 ? -1 : 1);
  gl_Position = vec4(dot(from_camera, view.right), dot(from_camera, view.down), view.near_plane,
                     dot(from_camera, view.forward));
  const vec3 uv = vec3(uv_and_alpha.xy, 1);
  uv_and_fade = vec3(dot(materials[view.material].u_row, uv), dot(materials[view.material].v_row, uv),
                     1 - uv_and_alpha.z);
}
