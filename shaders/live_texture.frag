#version 460
// A live texture's frame: its pixels behind diagonal bands that move one texel each frame.

layout(binding = 0) uniform sampler2D pixels;
layout(push_constant) uniform Constants { uint frame; };

layout(location = 0) out vec4 color;

void main() {
  const uvec2 texel = uvec2(gl_FragCoord.xy);
  const uint band = (texel.x + texel.y + frame) / max(1, textureSize(pixels, 0).x / 4);
  color = texelFetch(pixels, ivec2(texel), 0);
  if (band % 2 == 1) color.a = 0;
}
