// report.html: one file that needs no network.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/page/failure_groups.hpp"
#include "report/results.hpp"
#include "results/advice.hpp"

namespace shadowbench {

std::string report_page(const Results& results);

/// The first screen: the verdict with what led to it, then the answers and what they rest on.
std::string verdict_banner(const Results& results, std::span<const FailureGroup> groups);
std::string overview(const Results& results, const std::optional<Advice>& advice);

/// The page's sections. Each is empty if it has nothing to show.
std::string failures_section(std::span<const FailureGroup> groups);
std::string timings_section(const Results& results);
std::string break_even_section(const Results& results);
std::string budgets_section(const Results& results);
std::string scaling_section(const Results& results);
std::string trends_section(const History& history);
std::string coverage_section(const Results& results);
std::string waste_section(const Results& results);
std::string redraws_section(const Results& results);

}  // namespace shadowbench
