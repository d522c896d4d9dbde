// Results in the forms that CI systems and dashboards take.
#pragma once

#include <string>

#include "report/results.hpp"

namespace shadowbench {

std::string junit_xml(const Results& results);
/// It stays under the 1 MiB that a GitHub step summary may hold.
std::string markdown_summary(const Results& results);
/// One row for each timed case.
std::string timings_csv(const Results& results);
/// For github-action-benchmark's `customSmallerIsBetter`.
std::string github_benchmark_json(const Results& results);
/// Bencher Metric Format.
std::string bencher_json(const Results& results);

/// The first bench's keys and the joined checks' in one object, with the scaling runs and the advice, under
/// the overall `passed`.
std::string results_json(const Results& results);
std::string scaling_json(std::span<const BenchResult> scaling);

}  // namespace shadowbench
