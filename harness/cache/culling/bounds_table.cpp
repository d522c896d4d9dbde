#include "culling/bounds_table.hpp"

#include <algorithm>

#include "column_scan.hpp"
#include "vectorised.hpp"

namespace shadow_cache {
namespace {

/// A table's arrays as locals, which stay in registers where members would be read again after every store.
struct BoundsWriter {
  explicit BoundsWriter(BoundsTable& table)
      : center{table.center[0].data(), table.center[1].data(), table.center[2].data()},
        extent{table.extent[0].data(), table.extent[1].data(), table.extent[2].data()},
        layers(table.layers.data()) {}

  void write(std::uint32_t entry, const WorldBox& box, std::uint32_t its_layers) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      center[axis][entry] = box.center[axis];
      extent[axis][entry] = box.extent[axis];
    }
    layers[entry] = its_layers;
  }

  std::array<float*, 3> center;
  std::array<float*, 3> extent;
  std::uint32_t* layers;
};

/// Calls `write(entry, box, layers)` for each entry, and returns whether all are bounded.
template <class SlotOf, class Write>
[[gnu::always_inline]] inline bool bound_instances(const FrameInputs& frame, std::uint32_t count,
                                                   SlotOf slot_of, Write write) {
  const Instances instances = frame.instances;
  const Meshes meshes = frame.meshes;
  const std::uint32_t materials = frame.materials.count;
  bool all_bounded = true;
  for (std::uint32_t entry = 0; entry < count; ++entry) {
    const std::uint32_t slot = slot_of(entry);
    const std::uint32_t mesh = instances.meshes[slot];
    float slack = UNBOUNDED;
    if (mesh < meshes.count && instances.materials[slot] < materials) [[likely]] {
      const Matrix model = instances.models[slot];
      WorldBox world = transformed(model, meshes.bounds[mesh]);
      const bool regular = is_affine(model) && world.size < UNBOUNDED;
      // Read again for the rare case, so that the usual one never leaves the registers.
      slack = regular ? world.size * ROUNDING_SLACK
                      : irregular_slack(instances.models[slot], meshes.bounds[mesh], world.size);
      if (regular || (slack != UNBOUNDED && slack != DRAWS_NOTHING)) [[likely]] {
        for (float& extent : world.extent) extent += slack;
        write(entry, world, instances.layers[slot]);
        continue;
      }
    }
    all_bounded = all_bounded && slack == DRAWS_NOTHING;
    write(entry, WorldBox{.extent = {slack, slack, slack}},
          slack == DRAWS_NOTHING ? 0 : instances.layers[slot]);
  }
  return all_bounded;
}

SHADOW_CACHE_VECTORISED bool bound_all(const FrameInputs& frame, BoundsTable& table) {
  const BoundsWriter writer(table);
  return bound_instances(
      frame, table.count, [](std::uint32_t entry) { return entry; },
      [&](std::uint32_t entry, const WorldBox& box, std::uint32_t layers) {
        writer.write(entry, box, layers);
      });
}

SHADOW_CACHE_VECTORISED bool bound_listed(const FrameInputs& frame, Column<std::uint32_t> slots,
                                          BoundsTable& table, BoundsTable& by_slot) {
  const BoundsWriter writer(table);
  const BoundsWriter slot_writer(by_slot);
  return bound_instances(
      frame, table.count, [slots](std::uint32_t entry) { return slots[entry]; },
      [&](std::uint32_t entry, const WorldBox& box, std::uint32_t layers) {
        writer.write(entry, box, layers);
        slot_writer.write(slots[entry], box, layers);
      });
}

}  // namespace

void BoundsTable::resize(std::uint32_t entries) {
  if (entries == count) return;
  count = entries;
  for (std::vector<float>& values : center) resize_with_room(values, padded(entries));
  for (std::vector<float>& values : extent) resize_with_room(values, padded(entries));
  resize_with_room(layers, padded(entries));
  std::fill(layers.begin() + entries, layers.end(), 0);
}

bool BoundsTable::compute(const FrameInputs& frame) {
  resize(frame.instances.count);
  return bound_all(frame, *this);
}

bool BoundsTable::compute(const FrameInputs& frame, Column<std::uint32_t> slots, std::uint32_t entries,
                          BoundsTable& by_slot) {
  resize(entries);
  return bound_listed(frame, slots, *this, by_slot);
}

std::size_t BoundsTable::bytes_kept() const {
  return heap_bytes(center[0], center[1], center[2], extent[0], extent[1], extent[2], layers);
}

}  // namespace shadow_cache
