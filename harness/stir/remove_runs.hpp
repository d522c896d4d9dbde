#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>

namespace shadowbench {

/// For shrinking a failure: tries to remove runs of items, halving their length down to one. `remove` takes
/// the first and the end, and says whether the failure survived and the run is gone. `count` is asked again
/// after each. Gives whether any went.
inline bool remove_runs(const std::function<std::size_t()>& count,
                        const std::function<bool(std::size_t, std::size_t)>& remove) {
  bool any = false;
  for (std::size_t run = std::bit_floor(count()); run > 0; run /= 2) {
    for (std::size_t first = 0; first < count();) {
      const std::size_t end = std::min(first + run, count());
      if (remove(first, end)) {
        any = true;
      } else {
        first = end;
      }
    }
  }
  return any;
}

}  // namespace shadowbench
