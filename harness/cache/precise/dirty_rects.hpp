#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "precise/packed_rect.hpp"

namespace shadow_cache {

/// What is out of date in one face, as a few rectangles that do not overlap.
class DirtyRects {
 public:
  struct Entry {
    PackedRect rect;
    /// The first change that dirtied any of it, as a position in the frame's changes.
    std::uint32_t change = 0;
  };

  /// Each costs a clear, a scissor and another visit to the face's casters, so more would seldom pay.
  static constexpr std::uint32_t MAX_RECTS = 4;

  /// Starts clean, and from now on merges rectangles so that there are never more than `most`.
  void reset(PackedRect face, std::uint32_t most) {
    face_ = face;
    most_area_ = face.area() / 4 * 3;
    most_ = most;
    count_ = 0;
  }

  /// The whole face takes the place of a rectangle that covers most of it, unless that is the only one
  /// allowed.
  void add(PackedRect rect, std::uint32_t change) {
    if (count_ == 0 && rect.area() <= most_area_) {
      entries_[count_++] = {rect, change};
    } else if (most_ == 1 && count_ == 1) {
      entries_[0].rect = entries_[0].rect.around(rect);
    } else {
      merge(rect, change);
    }
  }
  void clear() { count_ = 0; }

  [[nodiscard]] std::span<const Entry> entries() const { return {entries_.data(), count_}; }

 private:
  void merge(PackedRect rect, std::uint32_t change);
  /// The entry that `rect` must or had best be merged with, or `count_` if it can stand alone.
  [[nodiscard]] std::uint32_t partner_of(PackedRect rect) const;

  std::array<Entry, MAX_RECTS> entries_;
  PackedRect face_;
  std::uint32_t most_area_ = 0;
  std::uint32_t most_ = MAX_RECTS;
  std::uint32_t count_ = 0;
};

}  // namespace shadow_cache
