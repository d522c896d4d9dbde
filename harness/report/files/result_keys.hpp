// The lists of keys that more than one kind of file holds, or that reports read.
#pragma once

#include "report/files/keys.hpp"
#include "report/results.hpp"
#include "results/advice.hpp"
#include "results/selftest_result.hpp"
#include "results/soak_result.hpp"

namespace shadowbench {

/// The keys that most results start with.
void environment_keys(Keys& keys, Environment& environment);
void device_keys(Keys& keys, Environment& environment);
void case_id_keys(Keys& keys, CaseId& id);
void counter_keys(Keys& keys, CounterMeans& counters, KeyRules rules = 0);
/// Among the keys of the entry that has them.
void age_keys(Keys& keys, std::optional<AgeSummary>& ages);
void failure_keys(Keys& keys, Failure& failure);
void engine_info_keys(Keys& keys, EngineInfo& engine);
void engine_entry_keys(Keys& keys, EngineEntry& entry);
void engine_soak_keys(Keys& keys, EngineSoakTally& tally);

void advice_keys(Keys& keys, Advice& advice);
void bench_keys(Keys& keys, BenchResult& bench);
void check_keys(Keys& keys, CheckResult& check);
void gate_keys(Keys& keys, GateResult& gate);
void soak_keys(Keys& keys, SoakResult& soak);
void selftest_keys(Keys& keys, SelftestResult& selftest);

/// The verdict of `soak`, `selftest` or `diff`, or of any other result that says it did not pass.
std::optional<Finding> read_verdict(const JsonValue& result, const std::string& file);
/// Nothing for a file that gives no verdict.
std::optional<Account> read_account(const JsonValue& result);
/// Its suite and message, for `bench --engine` and `selftest --engine`.
void read_engine_verdict(const JsonValue& result, Finding& finding);
Account read_engine_account(const JsonValue& result);

}  // namespace shadowbench
