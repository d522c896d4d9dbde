// The results of `check`, for people and for scripts.
#pragma once

#include <span>
#include <string>

#include "check/results.hpp"

namespace shadowbench {

/// One line for a scenario's entries, then each failure. `explain` adds every redraw's reason and culprit.
std::string scenario_text(std::span<const ScenarioResult> entries, bool explain);

/// Waste per policy, and the verdict.
std::string check_summary_text(const CheckResult& result);

std::string check_json(const CheckResult& result);

}  // namespace shadowbench
