#include "precise/dirty_rects.hpp"

#include <limits>

namespace shadow_cache {

inline std::uint32_t DirtyRects::partner_of(PackedRect rect) const {
  for (std::uint32_t index = 0; index < count_; ++index) {
    if (rect.overlaps(entries_[index].rect)) return index;
  }
  if (count_ < most_) return count_;

  std::uint32_t cheapest = 0;
  std::uint32_t least_growth = std::numeric_limits<std::uint32_t>::max();
  for (std::uint32_t index = 0; index < count_; ++index) {
    const PackedRect other = entries_[index].rect;
    const std::uint32_t growth = rect.around(other).area() - other.area();
    cheapest = growth < least_growth ? index : cheapest;
    least_growth = std::min(growth, least_growth);
  }
  return cheapest;
}

void DirtyRects::keep_within(PackedRect window) {
  if (held_.empty()) return;
  hold(held_.within(window));
  std::uint32_t kept = 0;
  for (const Entry& entry : entries()) {
    if (const PackedRect rect = entry.rect.within(held_); !rect.empty())
      entries_[kept++] = {rect, entry.change};
  }
  count_ = kept;
}

void DirtyRects::merge(PackedRect rect, std::uint32_t change) {
  for (;;) {
    // A whole face needs no scissor of its own.
    if (rect.area() > most_area_) rect = held_;
    const std::uint32_t partner = partner_of(rect);
    if (partner == count_) break;
    rect = rect.around(entries_[partner].rect);
    if (rect == entries_[partner].rect) return;
    change = entries_[partner].change;
    entries_[partner] = entries_[--count_];
  }
  entries_[count_++] = {rect, change};
}

}  // namespace shadow_cache
