// report.html: one file that needs no network.
#pragma once

#include <string>

#include "report/results.hpp"

namespace shadowbench {

std::string report_page(const Results& results);

/// The page's sections. Each is empty if it has nothing to show.
std::string timings_section(const Results& results);
std::string break_even_section(const Results& results);
std::string scaling_section(const Results& results);
std::string trends_section(const History& history);
std::string waste_section(const Results& results);
std::string redraws_section(const Results& results);
std::string failures_section(const Results& results);

}  // namespace shadowbench
