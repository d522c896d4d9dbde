// A mesh's box under a model matrix.
#pragma once

#include <cmath>
#include <cstddef>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

/// How far the device's arithmetic may stray from ours, relative to the largest term of a transform.
inline constexpr float ROUNDING_SLACK = 1.0F / (1U << 18);
/// The extent of an instance that could be anywhere: a number is not finite, the matrix is far from affine,
/// or the mesh or material is not listed.
inline constexpr float UNBOUNDED = 1e30F;
/// The slack of an instance that covers no texel.
inline constexpr float DRAWS_NOTHING = -1;

inline bool is_affine(const Matrix& m) {
  return m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1;
}

/// Along the world's axes. The fourth components mean nothing.
struct WorldBox {
  Vec4 center;
  Vec4 extent;
  /// The sum of every term's magnitude, which bounds the rounding error.
  float size;
};

/// Each step works on a whole column of the matrix, as one vector operation.
[[gnu::always_inline]] inline WorldBox transformed(const Matrix& m, const Box& box) {
  Vec3 middle;
  Vec3 half;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    middle[axis] = 0.5F * (box.min[axis] + box.max[axis]);
    half[axis] = 0.5F * (box.max[axis] - box.min[axis]);
  }
  WorldBox world;
  Vec4 sizes;
  // Unrolled first, the loop would not be vectorised.
#pragma GCC unroll 1
  for (std::size_t row = 0; row < 4; ++row) {
    const float x = m[row] * middle[0];
    const float y = m[4 + row] * middle[1];
    const float z = m[8 + row] * middle[2];
    world.center[row] = m[12 + row] + x + y + z;
    world.extent[row] =
        std::abs(m[row] * half[0]) + std::abs(m[4 + row] * half[1]) + std::abs(m[8 + row] * half[2]);
    sizes[row] = std::abs(m[12 + row]) + std::abs(x) + std::abs(y) + std::abs(z) + world.extent[row];
  }
  world.size = sizes[0] + sizes[1] + sizes[2];
  return world;
}

/// How far outside `transformed(m, box)` the device may put a vertex, if the matrix is not exactly affine or
/// the size is not below UNBOUNDED. It can be UNBOUNDED or DRAWS_NOTHING.
float irregular_slack(const Matrix& m, const Box& box, float size);

}  // namespace shadow_cache
