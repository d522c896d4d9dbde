// The page's sections on time: this run's, over a sweep or scene sizes, and over the history.
#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "report/markup.hpp"
#include "report/page/page.hpp"
#include "report/page/scaling_plots.hpp"
#include "report/savings.hpp"
#include "report/sections/bench_report.hpp"

namespace shadowbench {
namespace {

/// The entry with this key, made at the end if there is none: a map that keeps the order of arrival.
template <class Value>
Value& entry_for(std::vector<std::pair<std::string, Value>>& entries, const std::string& key) {
  const auto found =
      std::find_if(entries.begin(), entries.end(), [&](const auto& one) { return one.first == key; });
  return found != entries.end() ? found->second : entries.emplace_back(key, Value()).second;
}

/// One for each workload.
std::string interval_plots(const BenchResult& bench, TimeKind time) {
  std::vector<std::pair<std::string, std::vector<PlotInterval>>> workloads;
  double least = std::numeric_limits<double>::max();
  double most = 0;
  for (const CaseResult& row : bench.cases) {
    const TimeSummary* times = row.times(time);
    if (times == nullptr || times->judged() <= 0) continue;
    entry_for(workloads, row.id.workload).push_back({case_label(row.id), policy_color(row.id.cache), *times});
    const Interval bounds = times->judged_interval().value_or(Interval{times->judged(), times->judged()});
    least = std::min(least, std::max(bounds.low, times->judged() / 10));
    most = std::max({most, times->tail(), times->judged(), bounds.high});
  }
  std::string html;
  for (const auto& [workload, rows] : workloads)
    html += interval_plot(fmt::format("{} time: {}", time_name(time), workload), rows, least, most);
  return html;
}

std::string time_plots(const BenchResult& bench) {
  const bool is_script = bench.cases.front().cpu_us.dearest.has_value();
  return fmt::format(
      "<p>A dot is the {}, a thick bar is its interval, and the thin line reaches the {}. A case with no "
      "work is left out.</p>\n"
      "<div class=\"plots\">{}{}</div>\n",
      is_script ? "mean" : "median", is_script ? "dearest frame" : "95th percentile",
      interval_plots(bench, TimeKind::cpu), interval_plots(bench, TimeKind::gpu));
}

std::string machine_trend(const MachineHistory& machine, const Trend& trend) {
  PlotLine line{trend.id.name(), policy_color(trend.id.cache)};
  for (std::size_t point = 0; point < trend.runs.size(); ++point) {
    line.points.push_back({static_cast<double>(trend.runs[point]), trend.cpu_us[point]});
  }
  std::vector<PlotMark> marks;
  marks.reserve(trend.steps.size());
  for (const LastingStep& step : trend.steps) {
    marks.push_back({static_cast<double>(trend.runs[step.at]) - 0.5, machine.commit_range(trend, step)});
  }
  return trend_plot(line, static_cast<double>(machine.runs.size() - 1),
                    machine.runs.front().recorded_at.substr(0, 10),
                    machine.runs.back().recorded_at.substr(0, 10), marks);
}

std::string sweeps_html(const Results& results, bool of_budgets) {
  std::string html;
  for (const BenchResult* bench : swept_benches(results)) {
    if (is_budget_sweep(*bench->sweep) != of_budgets) continue;
    html += element("h3", bench_title(*bench)) + element("p", environment_text(bench->environment));
    html += "<div class=\"plots pairs\">";
    for (const ScalingPlot& plot : break_even_plots(*bench)) html += scaling_figure(plot);
    html += "</div>\n" + html_passages(saving_passages(*bench));
  }
  return html;
}

}  // namespace

std::string timings_section(const Results& results) {
  std::string html;
  for (const BenchResult& bench : results.benches) {
    if (bench.cases.empty()) continue;
    html += element("h3", bench_title(bench)) + element("p", environment_text(bench.environment));
    if (!bench.sweep) html += html_passages(saving_passages(bench)) + time_plots(bench);
    html += html_passages(timing_passages(bench));
  }
  return html;
}

std::string break_even_section(const Results& results) {
  return sweeps_html(results, false);
}

std::string budgets_section(const Results& results) {
  return sweeps_html(results, true);
}

std::string scaling_section(const Results& results) {
  std::string plots;
  for (const ScalingPlot& plot : scaling_plots(results)) plots += scaling_figure(plot);
  if (plots.empty()) return "";
  return "<p>Times are medians. Both axes are logarithmic.</p>\n<div class=\"plots\">" + plots + "</div>\n";
}

std::string trends_section(const History& history) {
  std::string html;
  for (const std::string& damage : history.skipped) html += element("p", "Skipped " + damage);
  for (const MachineHistory& machine : history.machines) {
    const Table steps = steps_table(machine);
    html += element("h3", machine.title);
    html += element("p",
                    fmt::format("CPU time per frame in {} run{}, up to commit {}. {}", machine.runs.size(),
                                machine.runs.size() == 1 ? "" : "s", machine.runs.back().commit,
                                steps.rows.empty() ? "No lasting change." : "Red lines mark lasting steps."));
    if (!steps.rows.empty()) html += html_table(steps);
    html += "<div class=\"plots\">";
    std::string level;
    for (const Trend& trend : machine.trends)
      (trend.steps.empty() ? level : html) += machine_trend(machine, trend);
    html += level + "</div>\n";
  }
  return html;
}

}  // namespace shadowbench
