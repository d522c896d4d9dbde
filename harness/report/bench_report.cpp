#include "report/bench_report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {
namespace {

std::string view_text(const ViewTimes& view) {
  const auto cost = [](const WorkTimes& times) {
    return fmt::format("{} µs of CPU and {} µs of GPU time", figure(times.cpu_us.median),
                       count_figure(times.gpu_us.median));
  };
  std::string text;
  if (view.lit_pass) {
    text += fmt::format("The lit pass, which the table leaves out, takes {} at {} x {}.\n",
                        cost(*view.lit_pass), view.width, view.height);
  }
  if (view.fill) text += fmt::format("One cookie fill takes {}.\n", cost(*view.fill));
  return text;
}

}  // namespace

std::string environment_text(const Environment& environment) {
  return printable(fmt::format("{}, {}; {}; shadowbench {}, {} build{}", environment.device,
                               environment.driver, environment.cpu, environment.version,
                               environment.build_type, environment.validation ? ", validation on" : ""));
}

std::string scene_text(const SceneSummary& scene) {
  std::string text =
      fmt::format("{}: {} meshes, {} triangles", printable(scene.name), count_figure(scene.meshes),
                  count_figure(static_cast<double>(scene.triangles)));
  const auto add_lights = [&text](std::uint32_t count, std::string_view kind, std::uint32_t size) {
    if (count > 0) text += fmt::format(", {} {} light{} at {}²", count, kind, count == 1 ? "" : "s", size);
  };
  add_lights(scene.point_lights, "point", scene.point_size);
  add_lights(scene.spot_lights, "spot", scene.spot_size);
  return text;
}

Table bench_table(const BenchResult& result) {
  const auto any = [&result](auto member) {
    return std::any_of(result.cases.begin(), result.cases.end(),
                       [member](const CaseResult& row) { return (row.*member).has_value(); });
  };
  const bool speedups = any(&CaseResult::speedup);
  const bool gpu = any(&CaseResult::gpu_us);

  Table table{{"workload", "cache", "recorder", "CPU µs", "95% interval", "p95", "mean"}, 3};
  if (speedups) table.headings.emplace_back("speed-up");
  if (gpu) table.headings.emplace_back("GPU µs");
  table.headings.insert(table.headings.end(), COUNTER_NAMES.begin(), COUNTER_NAMES.end());
  table.headings.emplace_back("policy KiB");
  for (const CaseResult& row : result.cases) {
    const TimeSummary& cpu = row.cpu_us;
    std::vector<std::string> cells = {row.id.workload,
                                      row.id.cache,
                                      row.id.recorder,
                                      figure(cpu.median),
                                      fmt::format("{} to {}", figure(cpu.low), figure(cpu.high)),
                                      figure(cpu.p95),
                                      figure(cpu.mean)};
    if (speedups) cells.push_back(row.speedup ? figure(*row.speedup) + "×" : "");
    if (gpu) cells.push_back(row.gpu_us ? count_figure(row.gpu_us->median) : "");
    for (const double counter : row.counters) cells.push_back(count_figure(counter));
    cells.push_back(count_figure(std::ceil(static_cast<double>(row.policy_bytes) / 1024)));
    table.rows.push_back(std::move(cells));
  }
  return table;
}

Table speedup_table(const BenchResult& result) {
  Table table{{"cache", "recorder"}, 2};
  for (const CaseResult& row : result.cases) {
    if (!row.speedup || row.id.is_reference()) continue;
    auto column = std::find(table.headings.begin() + 2, table.headings.end(), row.id.workload);
    if (column == table.headings.end()) column = table.headings.insert(column, row.id.workload);
    auto cells = std::ranges::find_if(
        table.rows, [&row](const auto& one) { return one[0] == row.id.cache && one[1] == row.id.recorder; });
    if (cells == table.rows.end()) cells = table.rows.insert(cells, {row.id.cache, row.id.recorder});
    for (std::vector<std::string>& each : table.rows) each.resize(table.headings.size());
    (*cells)[static_cast<std::size_t>(column - table.headings.begin())] = figure(*row.speedup) + "×";
  }
  return table;
}

std::vector<FailedCase> bench_failures(const BenchResult& result) {
  std::vector<FailedCase> failures = result.errors;
  for (const CaseResult& row : result.cases) {
    if (row.stale_texels.value_or(0) == 0) continue;
    failures.push_back(
        {row.id,
         fmt::format("it ended with {} texels that differ from an uncached redraw", *row.stale_texels),
         row.reproduce});
  }
  return failures;
}

std::string bench_text(const BenchResult& result) {
  std::string text = fmt::format("{}\n{}\n\n{}\n", environment_text(result.environment),
                                 scene_text(result.scene), terminal_table(bench_table(result)));
  text += "Figures are per frame; times are medians unless named otherwise.";
  if (!result.cases.empty() && result.cases.front().speedup) text += " Speed-up is over none with direct.";
  text += fmt::format("\nOne memcmp of the model matrices takes {} µs.\n", figure(result.floor_us));
  if (result.bare_loop_us) {
    text += fmt::format("A bare loop of as many draw calls as none with direct makes takes {} µs.\n",
                        figure(*result.bare_loop_us));
  }
  text += view_text(result.view);
  for (const FailedCase& failed : bench_failures(result)) {
    text += printable(fmt::format("FAILED: {}: {}", failed.id.name(), failed.message)) + "\n";
    if (!failed.reproduce.empty()) text += "  reproduce  " + printable(failed.reproduce) + "\n";
  }
  if (result.record_only) return text + "Frames were recorded and not submitted, so no atlas was compared.\n";
  return result.passed() ? text + "Every case ended with the same atlas as an uncached redraw.\n" : text;
}

}  // namespace shadowbench
