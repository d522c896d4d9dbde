// What the commands say of a real engine.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/account.hpp"
#include "results/check_result.hpp"
#include "results/engine_result.hpp"
#include "results/soak_result.hpp"

namespace shadowbench {

/// A line for each of an entry's untested steps, known failures and those that now pass. None for a policy's.
std::vector<std::string> engine_remarks(const ScenarioResult& entry);

/// The entries are one scenario's.
std::string engine_scenario_text(std::span<const ScenarioResult> entries);
std::string engine_check_summary(const CheckResult& result);
std::string engine_soak_text(const SoakResult& result);
std::string engine_bench_text(const EngineBenchResult& result);
std::string adapter_selftest_text(const AdapterSelftestResult& result);

Table engine_draws_table(const EngineBenchResult& result);
Account engine_bench_account(const EngineBenchResult& result);
Account adapter_selftest_account(const AdapterSelftestResult& result);

std::string engine_bench_json(const EngineBenchResult& result);
std::string adapter_selftest_json(const AdapterSelftestResult& result);

}  // namespace shadowbench
