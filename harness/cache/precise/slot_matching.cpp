#include "precise/slot_matching.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "column_scan.hpp"

namespace shadow_cache {
namespace {

/// (id, slot) for each slot in [begin, end), in order of id.
std::vector<std::pair<std::uint32_t, std::uint32_t>> sorted_by_id(Column<std::uint32_t> ids,
                                                                  std::uint32_t begin, std::uint32_t end) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries;
  entries.reserve(end - begin);
  for (std::uint32_t slot = begin; slot < end; ++slot) entries.emplace_back(ids[slot], slot);
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  return entries;
}

}  // namespace

std::vector<std::uint32_t> match_slots(const std::vector<std::uint32_t>& ids_before,
                                       const Instances& instances) {
  auto end_before = static_cast<std::uint32_t>(ids_before.size());
  std::uint32_t end_now = instances.count;
  std::vector<std::uint32_t> slots_now(end_before);

  // Most edits leave both ends of the list as they were, and only the middle needs sorting.
  const std::uint32_t begin = first_difference(instances.ids, ids_before, 0, std::min(end_before, end_now));
  std::iota(slots_now.begin(), slots_now.begin() + begin, 0);
  while (std::min(end_before, end_now) > begin && ids_before[end_before - 1] == instances.ids[end_now - 1]) {
    slots_now[--end_before] = --end_now;
  }

  const auto now = sorted_by_id(instances.ids, begin, end_now);
  auto candidate = now.begin();
  std::uint32_t next_spare = instances.count;
  for (const auto& [id, slot] : sorted_by_id(ids_before, begin, end_before)) {
    while (candidate != now.end() && candidate->first < id) ++candidate;
    const bool found = candidate != now.end() && candidate->first == id;
    slots_now[slot] = found ? (candidate++)->second : next_spare++;
  }
  return slots_now;
}

}  // namespace shadow_cache
