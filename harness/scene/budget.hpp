// How late a cache may be, and how much it may draw on one frame.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <shadow_cache/inputs.hpp>

namespace shadowbench {

class JsonValue;

using shadow_cache::Budget;

/// The frames that follow a script, so that a lost update cannot pass for a late one.
inline std::uint32_t still_frames(const Budget& budget) {
  return budget.max_age > 0 ? budget.max_age + 1 : 0;
}

/// What flags put in the place of a scenario's own.
struct BudgetFlags {
  std::optional<std::uint32_t> max_age;
  /// 0 takes the limit away.
  std::optional<std::uint32_t> faces;
  std::optional<std::uint32_t> draws;
};

/// Reads a scenario's `budget`.
Budget read_budget(const JsonValue& table);

Budget overridden(Budget budget, const BudgetFlags& flags);

/// Throws InputError, which starts with `place`, for a limit that no frame could keep to by being late.
void check_budget(const Budget& budget, const std::string& place);

/// As a scenario file holds it: `"budget": {...}`.
std::string budget_member(const Budget& budget);

}  // namespace shadowbench
