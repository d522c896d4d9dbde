#version 460
// Counts, for each face, the texels whose bits differ between two atlases.
#extension GL_GOOGLE_include_directive : require
#include "layouts.h"

layout(local_size_x = COMPARE_GROUP_SIDE, local_size_y = COMPARE_GROUP_SIDE) in;

layout(binding = 0) buffer Counts { uint counts[]; };
layout(binding = 1) uniform sampler2DArray a;
layout(binding = 2) uniform sampler2DArray b;
layout(push_constant) uniform Constants { uint first_count; uint face_size; };

void main() {
  if (any(greaterThanEqual(gl_GlobalInvocationID.xy, uvec2(face_size)))) return;
  const ivec3 texel = ivec3(gl_GlobalInvocationID);
  if (floatBitsToUint(texelFetch(a, texel, 0).r) != floatBitsToUint(texelFetch(b, texel, 0).r)) {
    atomicAdd(counts[first_count + texel.z], 1);
  }
}
