#pragma once

#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {

/// A sentence for each cache among the entries for which the harness drew views itself.
template <class Entry, class CacheOf>
std::vector<std::string> uncached_view_lines(const std::vector<Entry>& entries, CacheOf cache_of) {
  std::set<std::string> caches;
  std::vector<std::string> lines;
  for (const Entry& entry : entries) {
    if (entry.uncached_views == 0 || !caches.insert(cache_of(entry)).second) continue;
    lines.push_back(
        fmt::format("{} does not declare views, so those that no row can hold, such as a sun's, were drawn "
                    "uncached for it.",
                    printable(cache_of(entry))));
  }
  return lines;
}

}  // namespace shadowbench
