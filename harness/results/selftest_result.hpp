#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/environment.hpp"

namespace shadowbench {

struct FaultDescription {
  /// As `--blind` takes it.
  std::string_view name;
  std::string_view description;
  /// The built-in policy that `selftest` plants it in.
  std::string_view policy;
  /// Whether it can leave a stale texel in that policy. If not, only a broken promise, an expectation or a
  /// golden can catch it.
  bool can_stale = true;
  /// Whether it breaks what a budget or a sticky allocator promises, which `soak` finds as well.
  bool breaks_promise = false;
};

struct FaultCatch {
  std::string scenario;
  std::uint32_t frame = 0;
  /// Else by a broken promise or expectation, or a golden, which count only for a fault that cannot stale a
  /// texel.
  bool by_stale_texel = true;
  std::string detail;
  bool by_golden = false;
  bool by_promise = false;
};

struct FaultResult {
  FaultDescription fault;
  /// Empty if the fault survived.
  std::optional<FaultCatch> caught;
};

struct SelftestResult {
  Environment environment;
  std::vector<FaultResult> faults;
  /// Scenarios that fail with no fault planted. They prove nothing, so their catches do not count.
  std::vector<std::string> unsound;

  [[nodiscard]] std::size_t survivors() const {
    return std::ranges::count_if(faults, [](const FaultResult& entry) { return !entry.caught; });
  }
  [[nodiscard]] bool passed() const { return survivors() == 0 && unsound.empty(); }
};

}  // namespace shadowbench
