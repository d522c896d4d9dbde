// The results of `bench`, for people and for scripts.
#pragma once

#include <string>

#include "report/table.hpp"
#include "results/bench_result.hpp"

namespace shadowbench {

/// The device, driver, processor and build, on one line.
std::string environment_text(const Environment& environment);
std::string scene_text(const SceneSummary& scene);

/// The scene, marked if its frames were not submitted.
std::string bench_title(const BenchResult& result);

/// Every case's times and counters, and what they mean. Columns that no case has a figure for are left out.
Passages timing_passages(const BenchResult& result);
/// The cases whose policy failed, then those that ended with a stale atlas.
std::vector<FailedCase> bench_failures(const BenchResult& result);
std::string bench_text(const BenchResult& result);

std::string bench_json(const BenchResult& result);

}  // namespace shadowbench
