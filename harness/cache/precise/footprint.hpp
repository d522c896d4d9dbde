#pragma once

#include "culling/view_volume.hpp"
#include "precise/packed_rect.hpp"

namespace shadow_cache {

/// The whole of a face, or as much of it as can be packed.
inline PackedRect packed_face(const ViewVolume& light) {
  const std::uint32_t size = std::min(light.size, PackedRect::MAX_SIZE);
  return {0, 0, size, size};
}

/// Every texel of a face that a mesh's box can touch under a model matrix: perhaps none, and all if a number
/// is not finite. It is far tighter than the world-space box around the mesh, and holds under any affine
/// transform. `model` and `box` point to a Matrix and a Box that need no alignment, and are read in place.
PackedRect footprint(const void* model, const void* box, const ViewVolume& light, std::uint32_t face);

}  // namespace shadow_cache
