#include "views/view_changes.hpp"

#include <algorithm>

#include "column_scan.hpp"

namespace shadow_cache {

std::optional<std::uint32_t> ViewMatching::search(std::uint32_t id, std::uint32_t entry) {
  if (sorted_.empty()) {
    for (std::uint32_t position = 0; position < ids_.size(); ++position)
      sorted_.push_back(std::uint64_t{ids_[position]} << 32U | position);
    if (!std::ranges::is_sorted(sorted_)) std::ranges::sort(sorted_);
  }
  const auto found = std::ranges::lower_bound(sorted_, std::uint64_t{id} << 32U);
  if (found == sorted_.end() || *found >> 32U != id) return std::nullopt;
  shift_ = static_cast<std::uint32_t>(*found) - entry;
  return static_cast<std::uint32_t>(*found);
}

void ViewMatching::keep(const Views& views) {
  sorted_.clear();
  shift_ = 0;
  ids_.resize(views.count);
  for (std::uint32_t entry = 0; entry < views.count; ++entry) ids_[entry] = views.entries[entry].id;
}

std::size_t ViewMatching::bytes_kept() const {
  return heap_bytes(ids_, sorted_);
}

}  // namespace shadow_cache
