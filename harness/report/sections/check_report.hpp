// The results of `check`, `approve`, `selftest` and `diff`, for people and for scripts.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "report/account.hpp"
#include "report/table.hpp"
#include "results/check_result.hpp"
#include "results/selftest_result.hpp"

namespace shadowbench {

/// "on DEVICE, DRIVER"
std::string checked_on(const Environment& about);

/// A failure's message, pictures and commands, indented to go under a verdict.
std::string failure_lines(const Failure& failure);

/// One line for a scenario's entries, then each failure. `explain` adds every redraw's reason and culprit.
std::string scenario_text(std::span<const ScenarioResult> entries, bool explain);

/// Per policy, what was redrawn against what really changed, over the frames after each scenario's first.
Table waste_table(const CheckResult& check);
/// Waste per policy, what was and was not tested, and the verdict.
std::string check_summary_text(const CheckResult& result);
std::string check_json(const CheckResult& result);

std::string approval_text(std::span<const Approval> approvals,
                          std::span<const std::filesystem::path> orphans);
std::string approval_json(std::span<const Approval> approvals, std::span<const std::filesystem::path> orphans,
                          bool passed);

std::string fault_list_text(std::span<const FaultDescription> faults);
std::string fault_list_json(std::span<const FaultDescription> faults);

Table selftest_table(const SelftestResult& result);
Account selftest_account(const SelftestResult& result);
std::string selftest_text(const SelftestResult& result);
std::string selftest_json(const SelftestResult& result);

struct DiffResult {
  /// Empty if the images match.
  std::string mismatch;
  std::uint64_t wrong = 0;
  std::uint64_t forgiven = 0;
  /// Of the wrong texels, as a fraction of the range.
  double largest = 0;
  FailureImages images;
  /// Why a match says nothing. Empty if it does.
  std::string untested;
};
std::string diff_text(const DiffResult& result);
std::string diff_json(const DiffResult& result);

}  // namespace shadowbench
