#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "shadow_cache/plan.hpp"

namespace shadow_cache {

/// What is out of date in one face, as a few rectangles that do not overlap.
class DirtyRects {
 public:
  struct Entry {
    Rect rect;
    /// The first change that dirtied any of it.
    Cause cause;
  };

  /// Each costs a clear and another visit to the face's casters, so more would seldom pay.
  static constexpr std::uint32_t MAX_RECTS = 4;

  /// `face` is the whole face, which takes the place of a rectangle that covers most of it.
  void add(Rect rect, Cause cause, const Rect& face);
  /// Drops every entry for this one.
  void become(const Rect& rect, Cause cause) {
    entries_[0] = {rect, cause};
    count_ = 1;
  }
  void clear() { count_ = 0; }

  [[nodiscard]] std::span<const Entry> entries() const { return {entries_.data(), count_}; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] bool covers(const Rect& face) const { return count_ == 1 && entries_[0].rect == face; }

 private:
  /// The entry that `rect` must or had best be merged with, or `count_` if it can stand alone.
  [[nodiscard]] std::uint32_t partner_of(const Rect& rect) const;

  std::array<Entry, MAX_RECTS> entries_;
  std::uint32_t count_ = 0;
};

}  // namespace shadow_cache
