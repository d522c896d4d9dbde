// What the writers of result files share. It is slow to compile: keep it out of other headers.
#pragma once

#include <cstdint>
#include <string>

#include <nlohmann/json.hpp>

#include "measure/bench_result.hpp"

namespace shadowbench {

using JsonOutput = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as file names may hold, become replacement characters.
inline std::string json_file_text(const JsonOutput& value) {
  return value.dump(1, ' ', false, JsonOutput::error_handler_t::replace) + "\n";
}

/// The keys that every result starts with.
JsonOutput result_heading(const Environment& environment);

JsonOutput bench_object(const BenchResult& result);

}  // namespace shadowbench
