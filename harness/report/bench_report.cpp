#include "report/bench_report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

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

std::string atlas_failure(const CaseResult& row) {
  if (row.stale_texels.value_or(0) == 0) return "";
  return fmt::format(
      "{} ended with {} texels that differ from an uncached redraw; `check` finds the first stale frame",
      printable(row.id.name()), *row.stale_texels);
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
  for (const FailedCase& failed : result.errors) {
    text += printable(fmt::format("FAILED: {}: {}", failed.id.name(), failed.message)) + "\n";
  }
  if (result.record_only) return text + "Frames were recorded and not submitted, so no atlas was compared.\n";
  if (result.passed()) return text + "Every case ended with the same atlas as an uncached redraw.\n";
  for (const CaseResult& row : result.cases) {
    if (const std::string failure = atlas_failure(row); !failure.empty()) text += "FAILED: " + failure + "\n";
  }
  return text;
}

}  // namespace shadowbench
