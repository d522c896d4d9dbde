#version 460

layout(binding = 4) uniform sampler2D albedo_texture;

layout(location = 0) in vec3 uv_and_fade;
layout(location = 1) flat in vec2 alpha_and_cutoff;
layout(location = 2) flat in float culled_side;

void main() {
  const float alpha = alpha_and_cutoff.x * (1 - uv_and_fade.z) * textureLod(albedo_texture, uv_and_fade.xy, 0).a;
  if (alpha < alpha_and_cutoff.y || culled_side == (gl_FrontFacing ? 1 : -1)) discard;
}
