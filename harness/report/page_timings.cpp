// The page's sections on time: this run's, over scene sizes, and over the history.
#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <shadow_cache/policy.hpp>

#include "report/bench_report.hpp"
#include "report/markup.hpp"
#include "report/page.hpp"
#include "report/plots.hpp"

namespace shadowbench {
namespace {

/// Each built-in policy has its own, and plug-ins share the next.
std::size_t policy_color(const CaseId& id) {
  const auto& names = shadow_cache::POLICY_NAMES;
  return static_cast<std::size_t>(std::find(names.begin(), names.end(), id.cache) - names.begin());
}

std::string line_name(const CaseId& id) {
  return std::filesystem::path(id.cache).filename().string() + ", " + id.recorder;
}

/// The entry with this key, made at the end if there is none: a map that keeps the order of arrival.
template <class Value>
Value& entry_for(std::vector<std::pair<std::string, Value>>& entries, const std::string& key) {
  const auto found =
      std::find_if(entries.begin(), entries.end(), [&](const auto& one) { return one.first == key; });
  return found != entries.end() ? found->second : entries.emplace_back(key, Value()).second;
}

std::string interval_plots(const BenchResult& bench) {
  std::vector<std::pair<std::string, std::vector<PlotInterval>>> workloads;
  double least = bench.cases.front().cpu_us.low;
  double most = 0;
  for (const CaseResult& row : bench.cases) {
    entry_for(workloads, row.id.workload).push_back({line_name(row.id), policy_color(row.id), row.cpu_us});
    least = std::min(least, row.cpu_us.low);
    most = std::max({most, row.cpu_us.p95, row.cpu_us.high});
  }
  std::string html;
  for (const auto& [workload, rows] : workloads) html += interval_plot(workload, rows, least, most);
  return "<div class=\"plots pairs\">" + html + "</div>\n";
}

enum class Swept : std::uint8_t { meshes, lights };

/// Timings share a plot when all but the swept size is the same.
std::string sweep_plots(const std::vector<const BenchResult*>& benches, Swept swept) {
  struct Sweep {
    std::string title;
    std::vector<std::pair<std::string, PlotLine>> lines;
  };
  std::vector<std::pair<std::string, Sweep>> sweeps;
  for (const BenchResult* bench : benches) {
    const SceneSummary& scene = bench->scene;
    const std::uint32_t lights = scene.point_lights + scene.spot_lights;
    const double size = swept == Swept::meshes ? scene.meshes : lights;
    if (size == 0) continue;
    const std::string fixed = swept == Swept::meshes
                                  ? fmt::format("{} light{}", lights, lights == 1 ? "" : "s")
                                  : count_figure(scene.meshes) + " meshes";
    for (const CaseResult& row : bench->cases) {
      const std::string title = fmt::format("{}: {}, {}{}", row.id.workload, scene.name, fixed,
                                            bench->record_only ? ", record only" : "");
      Sweep& sweep = entry_for(
          sweeps, fmt::format("{} {} {}", title, scene.point_size, environment_text(bench->environment)));
      sweep.title = title;
      PlotLine& line = entry_for(sweep.lines, row.id.name());
      if (line.points.empty()) line = {line_name(row.id), policy_color(row.id), row.id.recorder == "direct"};
      const auto after = std::find_if(line.points.begin(), line.points.end(),
                                      [size](const PlotPoint& point) { return point.x >= size; });
      if (after == line.points.end() || after->x != size)
        line.points.insert(after, {size, row.cpu_us.median});
    }
  }
  std::string html;
  for (const auto& [key, sweep] : sweeps) {
    std::vector<PlotLine> lines;
    for (const auto& [name, line] : sweep.lines) {
      if (line.points.size() > 1) lines.push_back(line);
    }
    if (!lines.empty())
      html += scaling_plot(sweep.title, swept == Swept::meshes ? "meshes" : "lights", lines);
  }
  return html;
}

std::string machine_trend(const MachineHistory& machine, const Trend& trend) {
  PlotLine line{trend.id.name(), policy_color(trend.id)};
  for (std::size_t point = 0; point < trend.runs.size(); ++point) {
    line.points.push_back({static_cast<double>(trend.runs[point]), trend.cpu_us[point]});
  }
  std::vector<TrendMark> marks;
  marks.reserve(trend.steps.size());
  for (const LastingStep& step : trend.steps) {
    marks.push_back({static_cast<double>(trend.runs[step.at]) - 0.5, machine.commit_range(trend, step)});
  }
  return trend_plot(line, static_cast<double>(machine.runs.size() - 1),
                    machine.runs.front().recorded_at.substr(0, 10),
                    machine.runs.back().recorded_at.substr(0, 10), marks);
}

}  // namespace

std::string timings_section(const Results& results) {
  std::string html;
  for (const BenchResult& bench : results.benches) {
    if (bench.cases.empty()) continue;
    html +=
        element("h3", scene_text(bench.scene) + (bench.record_only ? ", record only" : "")) +
        element("p", environment_text(bench.environment)) + interval_plots(bench) +
        html_table(bench_table(bench)) +
        element("p", fmt::format("One memcmp of the model matrices takes {} µs.", figure(bench.floor_us)));
  }
  if (html.empty()) return "";
  return "<p>CPU microseconds per frame. A dot is the median, the thick bar its 95% interval, and the thin "
         "line "
         "reaches the 95th percentile. Speed-up is over none with direct.</p>\n" +
         html;
}

std::string scaling_section(const Results& results) {
  std::vector<const BenchResult*> benches;
  for (const auto* group : {&results.scaling, &results.benches}) {
    for (const BenchResult& bench : *group) benches.push_back(&bench);
  }
  const std::string plots = sweep_plots(benches, Swept::meshes) + sweep_plots(benches, Swept::lights);
  if (plots.empty()) return "";
  return "<p>Median CPU microseconds per frame. Both axes are logarithmic.</p>\n<div class=\"plots\">" +
         plots + "</div>\n";
}

std::string trends_section(const History& history) {
  std::string html;
  for (const MachineHistory& machine : history.machines) {
    const Table steps = steps_table(machine);
    html += element("h3", machine.title);
    html += element(
        "p", fmt::format("Median CPU microseconds per frame in {} run{}, up to commit {}. {}",
                         machine.runs.size(), machine.runs.size() == 1 ? "" : "s", machine.runs.back().commit,
                         steps.rows.empty() ? "No lasting change." : "Red lines mark lasting steps."));
    if (!steps.rows.empty()) html += html_table(steps);
    html += "<div class=\"plots\">";
    for (const Trend& trend : machine.trends) html += machine_trend(machine, trend);
    html += "</div>\n";
  }
  return html;
}

}  // namespace shadowbench
