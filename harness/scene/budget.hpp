// How late a cache may be.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace shadowbench {

class JsonValue;

struct Budget {
  /// The frames by which a texel may be late.
  std::uint32_t max_age = 0;

  /// Those that follow a script, so that a lost update cannot pass for a late one.
  [[nodiscard]] std::uint32_t still_frames() const { return max_age > 0 ? max_age + 1 : 0; }
  bool operator==(const Budget&) const = default;
};

/// What flags put in the place of a scenario's own.
struct BudgetFlags {
  std::optional<std::uint32_t> max_age;
};

/// Reads a scenario's `budget`.
Budget read_budget(const JsonValue& table);

Budget overridden(Budget budget, const BudgetFlags& flags);

/// As a scenario file holds it: `"budget": {...}`.
std::string budget_member(const Budget& budget);

}  // namespace shadowbench
