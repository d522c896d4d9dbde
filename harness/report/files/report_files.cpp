#include "report/files/report_files.hpp"

#include <algorithm>
#include <array>

#include "io/files.hpp"
#include "report/ci_formats.hpp"
#include "report/page/page.hpp"
#include "report/page/scaling_plots.hpp"
#include "report/sections/advice_report.hpp"
#include "report/unique_names.hpp"

namespace shadowbench {
namespace {

struct ReportFile {
  const char* name;
  std::string (*text)(const Results&);
};

constexpr std::array<ReportFile, 7> REPORT_FILES = {{{"report.html", report_page},
                                                     {"advice.json", advice_json},
                                                     {"junit.xml", junit_xml},
                                                     {"summary.md", markdown_summary},
                                                     {"timings.csv", timings_csv},
                                                     {"github-benchmark.json", github_benchmark_json},
                                                     {"bencher.json", bencher_json}}};

}  // namespace

std::filesystem::path write_reports(const std::filesystem::path& folder, const Results& results) {
  for (const ReportFile& file : REPORT_FILES) write_file(folder / file.name, file.text(results));
  return folder / REPORT_FILES.front().name;
}

void remove_reports(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const ReportFile& file : REPORT_FILES) {
    // A symbolic link stays, to be written through.
    const std::filesystem::path target = canonical(folder / file.name, ignored);
    if (is_regular_file(target, ignored)) remove(target, ignored);
  }
}

std::size_t write_scaling_plots(const std::filesystem::path& folder, const Results& results) {
  std::vector<ScalingPlot> plots = scaling_plots(results);
  for (const BenchResult* bench : swept_benches(results))
    std::ranges::move(break_even_plots(*bench), std::back_inserter(plots));
  UniqueNames names("-");
  for (const ScalingPlot& plot : plots) {
    write_file(folder / (safe_file_name(names.claim(plot.name)) + ".svg"), scaling_svg_file(plot));
  }
  return plots.size();
}

}  // namespace shadowbench
