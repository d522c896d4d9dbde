#include "shadow_cache/row_cache.hpp"

#include <utility>

#include "column_scan.hpp"

namespace shadow_cache {
namespace {

template <class Key>
void judge_rows(const std::vector<Key>& before, const std::vector<Key>& after,
                const std::optional<Cause>& geometry, std::vector<std::optional<Cause>>& stale) {
  stale.assign(after.size(), geometry);
  if (geometry) return;
  for (std::size_t row = 0; row < after.size(); ++row) {
    const bool existed = row < before.size();
    if (existed && before[row] == after[row]) continue;
    const double owner = after[row][0];
    stale[row] = {existed && before[row][0] == owner ? Reason::light_moved : Reason::row_changed_owner,
                  owner == NO_OWNER ? 0 : static_cast<std::uint32_t>(owner)};
  }
}

}  // namespace

const StaleRows& ShadowRowCache::stale_rows(const FrameInputs& frame) {
  scene_tables(frame, new_tables_);
  const std::optional<Cause> geometry = std::exchange(first_frame_, false)
                                            ? Cause{Reason::first_frame}
                                            : geometry_.difference(new_tables_, frame.instances);
  if (geometry) {
    instance_geometry(frame, geometry_);
  } else {
    // Rows may have changed hands.
    std::swap(geometry_.tables, new_tables_);
  }

  stale_.geometry = geometry;
  caster_row_keys(frame, new_keys_);
  judge_rows(keys_.point, new_keys_.point, geometry, stale_.point);
  judge_rows(keys_.spot, new_keys_.spot, geometry, stale_.spot);
  std::swap(keys_, new_keys_);
  return stale_;
}

std::size_t ShadowRowCache::bytes_kept() const {
  const auto of_tables = [](const SceneTables& tables) {
    return heap_bytes(tables.materials, tables.pixels, tables.meshes, tables.blocks, tables.masks);
  };
  return of_tables(geometry_.tables) + of_tables(new_tables_) +
         heap_bytes(geometry_.models, geometry_.meshes, geometry_.materials, geometry_.layers, geometry_.ids,
                    keys_.point, keys_.spot, new_keys_.point, new_keys_.spot, stale_.point, stale_.spot);
}

}  // namespace shadow_cache
