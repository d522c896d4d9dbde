#pragma once

#include <filesystem>

#include "report/results.hpp"

namespace shadowbench {

/// Writes report.html and the CI formats, and gives the page's path. Throws OutputError.
std::filesystem::path write_reports(const std::filesystem::path& folder, const Results& results);

/// Removes what `write_reports` writes. What cannot be removed cannot be replaced either, which that will
/// say.
void remove_reports(const std::filesystem::path& folder);

/// Writes each scaling and break-even plot as an SVG file that stands alone, and gives how many there are.
std::size_t write_scaling_plots(const std::filesystem::path& folder, const Results& results);

}  // namespace shadowbench
