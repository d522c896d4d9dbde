#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "precise/packed_rect.hpp"

namespace shadow_cache {

/// What one view's tile holds: a rectangle of texels that were drawn, and in it a few that are out of date
/// and do not overlap.
class DirtyRects {
 public:
  struct Entry {
    PackedRect rect;
    /// The user's number for the first change that dirtied any of it.
    std::uint32_t change = 0;
  };

  /// Each costs a clear, a scissor and another visit to the face's casters, so more would seldom pay.
  static constexpr std::uint32_t MAX_RECTS = 4;

  [[nodiscard]] PackedRect held() const { return held_; }
  /// Says that the rest of a window, which takes in all that was held, has been drawn.
  void hold(PackedRect window) {
    held_ = window;
    most_area_ = window.empty() ? 0 : window.area() / 4 * 3;
  }
  /// Gives up what is outside a window.
  void keep_within(PackedRect window);
  void forget() {
    held_ = {};
    count_ = 0;
  }

  /// If it is clean, merges rectangles from now on so that there are never more than `most`.
  void limit(std::uint32_t most) { most_ = count_ == 0 ? most : most_; }

  /// Only the part that is held counts. All that is held takes the place of a rectangle that covers most of
  /// it, unless that is the only one allowed.
  void add(PackedRect rect, std::uint32_t change) {
    rect = rect.within(held_);
    if (rect.empty()) return;
    if (count_ == 0 && rect.area() <= most_area_) {
      entries_[count_++] = {rect, change};
    } else if (most_ == 1 && count_ == 1) {
      entries_[0].rect = entries_[0].rect.around(rect);
    } else {
      merge(rect, change);
    }
  }
  void renumber(std::uint32_t entry, std::uint32_t change) { entries_[entry].change = change; }
  void clear() { count_ = 0; }

  [[nodiscard]] std::span<const Entry> entries() const { return {entries_.data(), count_}; }

 private:
  void merge(PackedRect rect, std::uint32_t change);
  /// The entry that `rect` must or had best be merged with, or `count_` if it can stand alone.
  [[nodiscard]] std::uint32_t partner_of(PackedRect rect) const;

  std::array<Entry, MAX_RECTS> entries_;
  PackedRect held_;
  std::uint32_t most_area_ = 0;
  std::uint32_t most_ = MAX_RECTS;
  std::uint32_t count_ = 0;
};

}  // namespace shadow_cache
