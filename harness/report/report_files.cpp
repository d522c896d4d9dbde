#include "report/report_files.hpp"

#include "io/files.hpp"
#include "report/ci_formats.hpp"
#include "report/page.hpp"
#include "report/scaling_plots.hpp"
#include "report/unique_names.hpp"

namespace shadowbench {

std::filesystem::path write_reports(const std::filesystem::path& folder, const Results& results) {
  write_file(folder / "report.html", report_page(results));
  write_file(folder / "junit.xml", junit_xml(results));
  write_file(folder / "summary.md", markdown_summary(results));
  write_file(folder / "timings.csv", timings_csv(results));
  write_file(folder / "github-benchmark.json", github_benchmark_json(results));
  write_file(folder / "bencher.json", bencher_json(results));
  return folder / "report.html";
}

std::size_t write_scaling_plots(const std::filesystem::path& folder, const Results& results) {
  const std::vector<ScalingPlot> plots = scaling_plots(results);
  UniqueNames names("-");
  for (const ScalingPlot& plot : plots) {
    write_file(folder / (safe_file_name(names.claim(plot.name)) + ".svg"), scaling_svg_file(plot));
  }
  return plots.size();
}

}  // namespace shadowbench
