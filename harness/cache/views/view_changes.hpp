// How a frame's Views differ from the previous frame's, for every policy that caches them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "shadow_cache/inputs.hpp"
#include "shadow_cache/plan.hpp"

namespace shadow_cache {

/// Whether every caster falls on the same texels of both tiles.
inline bool casts_alike(const View& a, const View& b) {
  return a.same_geometry(b) && a.caster_mask == b.caster_mask && a.tile.size == b.tile.size;
}

/// Why texels that were drawn for one view do not serve the other, if they do not.
inline std::optional<Cause> key_change(const View& before, const View& now) {
  if (before.tile != now.tile) return Cause{Reason::tile_changed, now.light};
  if (!before.same_geometry(now)) return Cause{Reason::light_moved, now.light};
  if (before.caster_mask != now.caster_mask) return Cause{Reason::caster_mask_changed, now.light};
  if (before.generation != now.generation) return Cause{Reason::view_generation, now.light};
  return std::nullopt;
}

/// Calls `visit(rect)` for up to four rectangles that make up the rest of a window. `inner` is inside it, or
/// empty.
template <class Visit>
void for_each_part_outside(const Rect& window, const Rect& inner, Visit visit) {
  if (inner.empty()) {
    visit(window);
    return;
  }
  const std::uint32_t right = inner.x + inner.width;
  const std::uint32_t bottom = inner.y + inner.height;
  for (const Rect& part : {Rect{window.x, window.y, window.width, inner.y - window.y},
                           Rect{window.x, inner.y, inner.x - window.x, inner.height},
                           Rect{right, inner.y, window.x + window.width - right, inner.height},
                           Rect{window.x, bottom, window.width, window.y + window.height - bottom}}) {
    if (!part.empty()) visit(part);
  }
}

/// Finds views in the previous frame's table by their ids. It costs next to nothing while their order holds.
class ViewMatching {
 public:
  /// Where the view that is now at `entry` was.
  std::optional<std::uint32_t> find(std::uint32_t id, std::uint32_t entry) {
    const std::uint32_t guess = entry + shift_;
    return guess < ids_.size() && ids_[guess] == id ? guess : search(id, entry);
  }
  /// These become the previous frame's.
  void keep(const Views& views);

  [[nodiscard]] std::size_t bytes_kept() const;

 private:
  std::optional<std::uint32_t> search(std::uint32_t id, std::uint32_t entry);

  std::vector<std::uint32_t> ids_;
  /// From the latest view found to where it was. It wraps around.
  std::uint32_t shift_ = 0;
  /// Each id above its position. Empty until a guess fails.
  std::vector<std::uint64_t> sorted_;
};

}  // namespace shadow_cache
