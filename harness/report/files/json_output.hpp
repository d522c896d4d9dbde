// What the writers of result files share. It is slow to compile: keep it out of other headers.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "results/bench_result.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

using JsonOutput = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as file names may hold, become replacement characters.
inline std::string json_file_text(const JsonOutput& value) {
  return value.dump(1, ' ', false, JsonOutput::error_handler_t::replace) + "\n";
}

template <class Value>
JsonOutput value_or_null(const std::optional<Value>& value) {
  return value ? JsonOutput(*value) : JsonOutput();
}

/// A whole number is written without a fraction.
inline JsonOutput plain_number(double value) {
  return value == std::floor(value) ? JsonOutput(static_cast<std::int64_t>(value)) : JsonOutput(value);
}

/// The keys that every result starts with.
JsonOutput result_heading(const Environment& environment);

JsonOutput case_heading(const CaseId& id);
JsonOutput counters_object(const CounterMeans& counters);
JsonOutput failure_object(const Failure& failure);
JsonOutput bench_object(const BenchResult& result);

}  // namespace shadowbench
