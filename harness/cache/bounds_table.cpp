#include "bounds_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "column_scan.hpp"
#include "vectorised.hpp"

namespace shadow_cache {
namespace {

constexpr std::uint32_t BATCH = 8;
using Lanes = std::array<float, BATCH>;

/// A few instances side by side, so that each step of the arithmetic is one vector operation.
struct InstanceBatch {
  std::array<Matrix, BATCH> models;
  std::array<Lanes, 3> low;
  std::array<Lanes, 3> high;
};

/// Writes BATCH entries from `first` on, and returns whether all are bounded.
SHADOW_CACHE_VECTORISED bool transform_boxes(const InstanceBatch& batch, BoundsTable& table,
                                             std::uint32_t first) {
  std::array<Lanes, 3> center;
  std::array<Lanes, 3> extent;
  std::uint32_t unbounded = 0;
  for (std::uint32_t lane = 0; lane < BATCH; ++lane) {
    const Matrix& m = batch.models[lane];
    Vec3 c;
    Vec3 e;
    float size = 0;
    for (std::size_t row = 0; row < 3; ++row) {
      c[row] = m[12 + row];
      e[row] = 0;
      size += std::abs(c[row]);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const float low = batch.low[axis][lane];
        const float high = batch.high[axis][lane];
        const float shift = m[4 * axis + row] * (0.5F * (low + high));
        const float spread = std::abs(m[4 * axis + row] * (0.5F * (high - low)));
        c[row] += shift;
        e[row] += spread;
        size += std::abs(shift) + spread;
      }
    }
    const float projective = std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) + std::abs(m[15] - 1);
    const bool bounded = (projective == 0 ? size : UNBOUNDED) < UNBOUNDED;
    unbounded |= bounded ? 0U : 1U;
    for (std::size_t row = 0; row < 3; ++row) {
      center[row][lane] = bounded ? c[row] : 0;
      extent[row][lane] = bounded ? e[row] + size * ROUNDING_SLACK : UNBOUNDED;
    }
  }
  for (std::size_t row = 0; row < 3; ++row) {
    std::ranges::copy(center[row], &table.center[row][first]);
    std::ranges::copy(extent[row], &table.extent[row][first]);
  }
  return unbounded == 0;
}

template <class SlotOf>
bool compute_entries(const FrameInputs& frame, std::uint32_t count, SlotOf slot_of, BoundsTable& table) {
  constexpr float UNKNOWN = std::numeric_limits<float>::quiet_NaN();
  table.resize(count);
  const Instances instances = frame.instances;
  InstanceBatch batch;
  bool bounded = true;
  for (std::uint32_t first = 0; first < count; first += BATCH) {
    for (std::uint32_t lane = 0; lane < BATCH; ++lane) {
      // Lanes past the end repeat the last entry, and land in the padding.
      const std::uint32_t entry = std::min(first + lane, count - 1);
      const std::uint32_t slot = slot_of(entry);
      const std::uint32_t mesh = instances.meshes[slot];
      const bool listed = mesh < frame.meshes.count && instances.materials[slot] < frame.materials.count;
      const Box box = listed ? frame.meshes.bounds[mesh] : Box{{UNKNOWN}, {UNKNOWN}};
      batch.models[lane] = instances.models[slot];
      for (std::size_t axis = 0; axis < 3; ++axis) {
        batch.low[axis][lane] = box.min[axis];
        batch.high[axis][lane] = box.max[axis];
      }
      table.layers[entry] = instances.layers[slot];
    }
    bounded = transform_boxes(batch, table, first) && bounded;
  }
  return bounded;
}

}  // namespace

void BoundsTable::resize(std::uint32_t entries) {
  if (entries == count) return;
  count = entries;
  const std::size_t padded = (std::size_t{entries} + LANES - 1) / LANES * LANES;
  for (std::vector<float>& values : center) values.resize(padded);
  for (std::vector<float>& values : extent) values.resize(padded);
  layers.resize(padded);
  std::fill(layers.begin() + entries, layers.end(), 0);
}

bool BoundsTable::compute(const FrameInputs& frame) {
  return compute_entries(frame, frame.instances.count, [](std::uint32_t entry) { return entry; }, *this);
}

bool BoundsTable::compute(const FrameInputs& frame, std::span<const std::uint32_t> slots) {
  const auto slot_of = [slots](std::uint32_t entry) { return slots[entry]; };
  return compute_entries(frame, static_cast<std::uint32_t>(slots.size()), slot_of, *this);
}

void BoundsTable::scatter(const BoundsTable& source, std::span<const std::uint32_t> slots) {
  for (std::size_t entry = 0; entry < slots.size(); ++entry) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      center[axis][slots[entry]] = source.center[axis][entry];
      extent[axis][slots[entry]] = source.extent[axis][entry];
    }
    layers[slots[entry]] = source.layers[entry];
  }
}

std::size_t BoundsTable::bytes_kept() const {
  return heap_bytes(center[0], center[1], center[2], extent[0], extent[1], extent[2], layers);
}

}  // namespace shadow_cache
