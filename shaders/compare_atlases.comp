#version 460
// Counts, for each of some tiles of one size, the texels whose bits differ between two atlases.
#extension GL_GOOGLE_include_directive : require
#include "layouts.h"

layout(local_size_x = COMPARE_GROUP_SIDE, local_size_y = COMPARE_GROUP_SIDE) in;

layout(binding = 0) buffer Tiles { ComparedTile tiles[]; };
layout(binding = 1) uniform sampler2DArray a;
layout(binding = 2) uniform sampler2DArray b;
layout(push_constant) uniform Constants { uint first_tile; uint tile_size; };

void main() {
  if (any(greaterThanEqual(gl_GlobalInvocationID.xy, uvec2(tile_size)))) return;
  const uint tile = first_tile + gl_WorkGroupID.z;
  const ivec3 texel = ivec3(gl_GlobalInvocationID.xy + uvec2(tiles[tile].x, tiles[tile].y), tiles[tile].layer);
  if (floatBitsToUint(texelFetch(a, texel, 0).r) != floatBitsToUint(texelFetch(b, texel, 0).r)) {
    atomicAdd(tiles[tile].differing, 1);
  }
}
