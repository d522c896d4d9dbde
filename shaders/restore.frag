#version 460
// Copies a texel of the static layer, bit for bit.

layout(binding = 4) uniform sampler2DArray static_layer;

layout(location = 0) flat in uint layer;

void main() {
  gl_FragDepth = texelFetch(static_layer, ivec3(gl_FragCoord.xy, layer), 0).r;
}
