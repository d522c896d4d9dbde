#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "column_scan.hpp"

namespace shadow_cache {

inline constexpr std::uint32_t NO_SLOT = ~0U;

/// Finds where instances went, among the slots whose id is not what it was. Its time follows the number of
/// those, so that adding one instance or swapping one away costs next to nothing.
class IdMatching {
 public:
  void clear() {
    before_.clear();
    now_.clear();
  }
  [[nodiscard]] bool empty() const { return before_.empty() && now_.empty(); }
  void add_before(std::uint32_t id, std::uint32_t slot) { before_.push_back(keyed(id, slot)); }
  void add_now(std::uint32_t id, std::uint32_t slot) { now_.push_back(keyed(id, slot)); }

  /// Calls `visit(slot before, slot now)` for each instance, with NO_SLOT for the side that lacks it. Those
  /// that are gone come last. Instances that share an id are paired one to one.
  template <class Visit>
  void match(Visit visit) {
    for (std::vector<std::uint64_t>* side : {&before_, &now_}) {
      if (!std::ranges::is_sorted(*side)) std::ranges::sort(*side);
    }
    auto gone = before_.begin();
    auto candidate = before_.begin();
    for (const std::uint64_t now : now_) {
      while (candidate != before_.end() && id_of(*candidate) < id_of(now)) *gone++ = *candidate++;
      const bool found = candidate != before_.end() && id_of(*candidate) == id_of(now);
      visit(found ? slot_of(*candidate++) : NO_SLOT, slot_of(now));
    }
    while (candidate != before_.end()) *gone++ = *candidate++;
    std::for_each(before_.begin(), gone, [&](std::uint64_t before) { visit(slot_of(before), NO_SLOT); });
  }

  [[nodiscard]] std::size_t bytes_kept() const { return heap_bytes(before_, now_); }

 private:
  static std::uint64_t keyed(std::uint64_t id, std::uint32_t slot) { return id << 32U | slot; }
  static std::uint32_t id_of(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32U); }
  static std::uint32_t slot_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

  std::vector<std::uint64_t> before_;
  std::vector<std::uint64_t> now_;
};

}  // namespace shadow_cache
