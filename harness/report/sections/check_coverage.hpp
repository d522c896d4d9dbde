// What a check tested and what it did not, in words.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "report/table.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

/// The entries of each scenario in turn, with those stirred from it.
std::vector<std::span<const ScenarioResult>> entries_by_scenario(const CheckResult& check);

/// Such as "moves (12), lights (3)", or "none".
std::string edit_kinds_text(const std::map<std::string, std::uint64_t>& edits);

/// Plain lines: each thing that was skipped, each scenario that tested nothing, and what was tested.
/// Policies play the same frames, so these are counted once.
std::vector<std::string> coverage_lines(const CheckResult& check);

}  // namespace shadowbench
