// What the readers of result files share. Unknown keys are passed over, since later releases add some.
#pragma once

#include "io/json_reader.hpp"
#include "report/results.hpp"
#include "results/check_result.hpp"
#include "results/gate_result.hpp"

namespace shadowbench {

/// From the keys that every result starts with.
Environment read_environment(const JsonValue& result);
CaseId read_case_id(const JsonValue& entry);
CounterMeans read_counters(const JsonValue& entry);
BenchResult read_bench(const JsonValue& result);
CheckResult read_check(const JsonValue& result);
GateResult read_gate(const JsonValue& result);
/// The verdict of `soak`, `selftest` or `diff`, or of any other result that says it did not pass.
std::optional<Finding> read_verdict(const JsonValue& result, const std::string& file);

/// A member that may be absent or null.
std::optional<JsonValue> present(const JsonValue& object, std::string_view name);
std::string text_or_empty(const JsonValue& object, std::string_view name);
std::optional<double> number_if_present(const JsonValue& object, std::string_view name);
std::vector<std::string> read_texts(const JsonValue& array);

template <class Whole>
Whole whole_or_zero(const JsonValue& object, std::string_view name) {
  const std::optional<JsonValue> member = present(object, name);
  return member ? member->integer<Whole>() : 0;
}

/// A time, count or ratio: never negative, and small enough to do sums with.
double read_amount(const JsonValue& value);

}  // namespace shadowbench
