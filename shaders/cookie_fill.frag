#version 460
// Stretches an image along one axis. One axis at a time keeps the loop short however much the image shrinks:
// lavapipe cuts a shader off after 65,535 iterations.
#extension GL_GOOGLE_include_directive : require
#include "view_layouts.h"

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Constants { FillConstants fill; };

layout(location = 0) out vec4 color;

void main() {
  const bool across = fill.axis == 0;
  const ivec2 target = ivec2(gl_FragCoord.xy);
  const ivec2 size = textureSize(source, 0);
  const int source_side = across ? size.x : size.y;
  const float pixels_per_texel = float(source_side) / float(fill.resolution);
  const float centre = (float(across ? target.x : target.y) + 0.5) * pixels_per_texel - 0.5;
  const float radius = max(pixels_per_texel, 1);

  // Between the passes a texel holds colour times alpha, and what is missing from full alpha. So the colour of
  // a transparent pixel never bleeds, and opaque black stays exactly zero.
  vec4 sum = vec4(0);
  float weights = 0;
  const int last = min(int(centre + radius), source_side - 1);
  for (int index = max(int(ceil(centre - radius)), 0); index <= last; ++index) {
    const vec4 pixel = texelFetch(source, across ? ivec2(index, target.y) : ivec2(target.x, index), 0);
    const float weight = max(1 - abs(float(index) - centre) / radius, 0);
    sum += weight * (across ? vec4(pixel.rgb * pixel.a, 1 - pixel.a) : pixel);
    weights += weight;
  }
  sum /= weights;
  color = across ? sum : vec4(min(sum.rgb * fill.scale + sum.a, BRIGHTEST_COOKIE), 1);
}
