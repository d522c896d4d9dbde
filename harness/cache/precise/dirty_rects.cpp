#include "precise/dirty_rects.hpp"

#include <algorithm>
#include <limits>

namespace shadow_cache {
namespace {

Rect around(const Rect& a, const Rect& b) {
  const std::uint32_t x = std::min(a.x, b.x);
  const std::uint32_t y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

}  // namespace

std::uint32_t DirtyRects::partner_of(const Rect& rect) const {
  std::uint32_t cheapest = count_;
  std::uint64_t least_growth = std::numeric_limits<std::uint64_t>::max();
  for (std::uint32_t index = 0; index < count_; ++index) {
    const Rect& other = entries_[index].rect;
    const Rect both = around(rect, other);
    if (both.width < rect.width + other.width && both.height < rect.height + other.height) return index;
    if (const std::uint64_t growth = both.area() - other.area(); growth < least_growth) {
      least_growth = growth;
      cheapest = index;
    }
  }
  return count_ == MAX_RECTS ? cheapest : count_;
}

void DirtyRects::add(Rect rect, Cause cause, const Rect& face) {
  if (rect.empty()) return;
  for (;;) {
    // A whole face needs no scissor and no culling, and later changes need not be looked at.
    if (rect.area() * 4 > face.area() * 3) rect = face;
    const std::uint32_t partner = partner_of(rect);
    if (partner == count_) break;
    rect = around(rect, entries_[partner].rect);
    cause = entries_[partner].cause;
    entries_[partner] = entries_[--count_];
  }
  entries_[count_++] = {rect, cause};
}

}  // namespace shadow_cache
