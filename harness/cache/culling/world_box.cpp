#include "culling/world_box.hpp"

#include <algorithm>

namespace shadow_cache {

float irregular_slack(const Matrix& m, const Box& box, float size) {
  // Engines hide an instance with a zero matrix, and start a mesh's bounds from the greatest floats, swapped.
  const bool collapsed = std::all_of(m.begin(), m.begin() + 12, [](float value) { return value == 0; });
  const bool inverted = box.min[0] > box.max[0] && box.min[1] > box.max[1] && box.min[2] > box.max[2];
  if (collapsed || (inverted && !(std::abs(box.max[0] - box.min[0]) < UNBOUNDED))) return DRAWS_NOTHING;

  // A shader may divide by the fourth component or ignore it. Where that is within `stray` of 1, and `stray`
  // is at most a half, the two results lie within 2 * stray * size of each other.
  float stray = std::abs(m[15] - 1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    stray += std::abs(m[4 * axis + 3]) * (std::abs(box.min[axis]) + std::abs(box.max[axis]));
  }
  return stray <= 0.5F && size < UNBOUNDED / 2 ? size * (2 * ROUNDING_SLACK + 2 * stray) : UNBOUNDED;
}

}  // namespace shadow_cache
