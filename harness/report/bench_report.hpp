// The results of `bench`, for people and for scripts.
#pragma once

#include <string>

#include "measure/bench_result.hpp"
#include "report/table.hpp"

namespace shadowbench {

/// The device, driver, processor and build, on one line.
std::string environment_text(const Environment& environment);
std::string scene_text(const SceneSummary& scene);

/// Columns that no case has a figure for are left out.
Table bench_table(const BenchResult& result);
/// What is wrong with the atlas that the case ended with, or empty.
std::string atlas_failure(const CaseResult& row);
std::string bench_text(const BenchResult& result);

std::string bench_json(const BenchResult& result);

}  // namespace shadowbench
