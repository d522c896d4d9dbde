#include "culling/bounds_table.hpp"

#include <algorithm>

#include "column_scan.hpp"
#include "vectorised.hpp"

namespace shadow_cache {
namespace {

/// Without `slots`, entry i is slot i. Returns whether all are bounded.
SHADOW_CACHE_VECTORISED bool compute_entries(const FrameInputs& frame, const std::uint32_t* slots,
                                             BoundsTable& table) {
  // Locals stay in registers, where members would be read again after every store.
  const Instances instances = frame.instances;
  const Meshes meshes = frame.meshes;
  const std::uint32_t materials = frame.materials.count;
  const std::uint32_t count = table.count;
  const std::array center = {table.center[0].data(), table.center[1].data(), table.center[2].data()};
  const std::array extent = {table.extent[0].data(), table.extent[1].data(), table.extent[2].data()};
  std::uint32_t* const layers = table.layers.data();

  bool all_bounded = true;
  for (std::uint32_t entry = 0; entry < count; ++entry) {
    const std::uint32_t slot = slots == nullptr ? entry : slots[entry];
    const std::uint32_t mesh = instances.meshes[slot];
    const Matrix model = instances.models[slot];
    const bool listed = mesh < meshes.count && instances.materials[slot] < materials;
    const WorldBox world = transformed(model, listed ? meshes.bounds[mesh] : Box{});
    layers[entry] = instances.layers[slot];
    if (listed && is_affine(model) && world.size < UNBOUNDED) [[likely]] {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        center[axis][entry] = world.center[axis];
        extent[axis][entry] = world.extent[axis] + world.size * ROUNDING_SLACK;
      }
    } else {
      all_bounded = false;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        center[axis][entry] = 0;
        extent[axis][entry] = UNBOUNDED;
      }
    }
  }
  return all_bounded;
}

}  // namespace

void BoundsTable::resize(std::uint32_t entries) {
  if (entries == count) return;
  count = entries;
  for (std::vector<float>& values : center) values.resize(padded(entries));
  for (std::vector<float>& values : extent) values.resize(padded(entries));
  layers.resize(padded(entries));
  std::fill(layers.begin() + entries, layers.end(), 0);
}

bool BoundsTable::compute(const FrameInputs& frame) {
  resize(frame.instances.count);
  return compute_entries(frame, nullptr, *this);
}

bool BoundsTable::compute(const FrameInputs& frame, std::span<const std::uint32_t> slots) {
  resize(static_cast<std::uint32_t>(slots.size()));
  return compute_entries(frame, slots.data(), *this);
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
