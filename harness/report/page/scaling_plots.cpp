#include "report/page/scaling_plots.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/names.hpp"
#include "io/text.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/sweep_report.hpp"
#include "results/sweep_curves.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t FLOOR_COLOR = 6;

enum class Scaling : std::uint8_t { time_by_meshes, time_by_lights, memory_by_meshes };

/// The first figure for a size stands.
void add_point(ScalingPlot& plot, const PlotLine& style, PlotPoint point) {
  auto line = std::ranges::find(plot.lines, style.name, &PlotLine::name);
  if (line == plot.lines.end()) line = plot.lines.insert(line, style);
  const auto after = std::ranges::lower_bound(line->points, point.x, {}, &PlotPoint::x);
  if (after == line->points.end() || after->x != point.x) line->points.insert(after, point);
}

class ScalingCollector {
 public:
  void add(const BenchResult& bench, Scaling scaling) {
    const SceneSummary& scene = bench.scene;
    const double size =
        scaling == Scaling::time_by_lights ? scene.point_lights + scene.spot_lights : scene.meshes;
    if (size == 0) return;
    for (const CaseResult& row : bench.cases) {
      ScalingPlot& plot = plot_for(bench, row.id.workload, scaling);
      if (scaling == Scaling::time_by_meshes && bench.floor_us > 0) {
        add_point(plot, {"memcmp floor", FLOOR_COLOR}, {size, bench.floor_us});
      }
      const std::size_t color = policy_color(row.id.cache);
      if (scaling != Scaling::memory_by_meshes) {
        add_point(plot, {case_label(row.id), color, row.id.recorder == "direct"},
                  {size, row.cpu_us.judged()});
      } else if (!row.id.is_uncached() && row.policy_bytes > 0) {
        add_point(plot, {row.id.cache, color}, {size, static_cast<double>(row.policy_bytes) / 1024});
      }
    }
  }

  std::vector<ScalingPlot> finish() {
    for (ScalingPlot& plot : plots_)
      std::erase_if(plot.lines, [](const PlotLine& line) { return line.points.size() < 2; });
    std::erase_if(plots_, [](const ScalingPlot& plot) { return plot.lines.empty(); });
    return std::move(plots_);
  }

 private:
  ScalingPlot& plot_for(const BenchResult& bench, const std::string& workload, Scaling scaling) {
    const SceneSummary& scene = bench.scene;
    const std::uint32_t lights = scene.point_lights + scene.spot_lights;
    const bool by_lights = scaling == Scaling::time_by_lights;
    const bool memory = scaling == Scaling::memory_by_meshes;
    const std::string fixed = by_lights ? count_figure(scene.meshes) + " meshes"
                                        : fmt::format("{} light{}", lights, lights == 1 ? "" : "s");
    const std::string x_name = by_lights ? "lights" : "meshes";
    const ScalingPlot plot{
        .name = fmt::format("{}-{}-{}-by-{}", scene.name, workload, memory ? "memory" : "time", x_name),
        .title = fmt::format("{}: {}, {}{}", workload, scene.name, fixed,
                             bench.record_only && !memory ? ", record only" : ""),
        .source = bench.environment.device + ", " + bench.environment.driver,
        .x_name = x_name,
        .y_name = memory ? "KiB kept by the policy" : "CPU µs per frame"};
    const std::string key = fmt::format("{} {} {} {} {}", plot.name, plot.title, scene.point_size,
                                        scene.spot_size, environment_text(bench.environment));
    const auto [position, is_new] = positions_.try_emplace(key, plots_.size());
    if (is_new) plots_.push_back(plot);
    return plots_[position->second];
  }

  std::vector<ScalingPlot> plots_;
  std::map<std::string, std::size_t> positions_;
};

/// The result, or each value of a sweep over a scene's size as a result of its own.
std::vector<BenchResult> sized_benches(const BenchResult& bench) {
  if (!bench.sweep) return {bench};
  std::vector<BenchResult> sized;
  const std::string& key = bench.sweep->key;
  if (key != "meshes" && key != "point_lights" && key != "spot_lights") return sized;
  for (const SweepPoint& point : bench.sweep->points) {
    BenchResult& one = sized.emplace_back();
    one.environment = bench.environment;
    one.scene = point.scene;
    one.record_only = bench.record_only;
    one.floor_us = point.floor_us;
    // What a workload's name has before "_KEY=" is its motion.
    const std::size_t motion_end = point.workload.rfind("_" + key + "=");
    const std::string motion =
        motion_end == std::string::npos ? "still" : point.workload.substr(0, motion_end);
    for (const CaseResult& row : bench.cases) {
      if (row.id.workload == point.workload) one.cases.emplace_back(row).id.workload = motion;
    }
  }
  return sized;
}

ScalingPlot blank_ratio_plot(const BenchResult& bench, const SweepCurve& curve) {
  const Sweep& sweep = *bench.sweep;
  const std::string_view time = time_name(curve.time);
  ScalingPlot plot;
  plot.name = fmt::format("{}-{}-{}-by-{}", bench.scene.name, curve.recorder, lower_case(time), sweep.key);
  plot.title = fmt::format("{} time relative to no cache, with {}", time, curve.recorder);
  plot.source = bench.environment.device + ", " + bench.environment.driver;
  plot.x_name = swept_name(sweep);
  plot.y_name =
      fmt::format("mean {} time per frame ÷ that of none{}", time, bench.record_only ? ", record only" : "");
  plot.scene = bench_title(bench);
  plot.ratios = RatioAxes{.continuous = has_order(sweep)};
  for (const CurvePoint& point : curve.points) {
    plot.ratios->ticks.push_back(
        {sweep_position(sweep, point.x), has_order(sweep) ? count_figure(point.x) : point.value});
  }
  return plot;
}

std::string break_even_words(const BreakEven& even) {
  if (const auto about = named_estimate(even.estimate, even.saves_at, even.next))
    return "about " + count_figure(*about);
  const auto [low, high] = std::minmax(even.saves_at, even.next);
  return fmt::format("{}–{}", count_figure(low), count_figure(high));
}

void add_curve(ScalingPlot& plot, const Sweep& sweep, const SweepCurve& curve) {
  PlotLine line{short_policy_name(curve.cache), policy_color(curve.cache)};
  while (std::ranges::count(plot.lines, line.color, &PlotLine::color) > 0) ++line.color;
  for (const CurvePoint& point : curve.points) {
    if (point.measured()) line.points.push_back({sweep_position(sweep, point.x), point.ratio});
  }
  std::vector<std::string> places;
  for (const BreakEven& even : curve.break_evens) {
    places.push_back(break_even_words(even));
    plot.ratios->break_evens.push_back({sweep_position(sweep, even.estimate),
                                        fmt::format("{} breaks even between {} and {}", line.name,
                                                    count_figure(even.low), count_figure(even.high)),
                                        line.color});
  }
  if (!places.empty()) line.name += fmt::format(": break-even at {}", fmt::join(places, " and "));
  plot.lines.push_back(std::move(line));
}

/// One cost of the dearest frames against the mean age, with a line for each cache that was ever late.
ScalingPlot trade_plot(const BenchResult& bench, std::string_view cost,
                       std::optional<double> (*cost_of)(const Percentiles&)) {
  ScalingPlot plot;
  plot.name = fmt::format("{}-dearest-{}-by-{}", bench.scene.name, lower_case(cost.substr(0, cost.find(' '))),
                          bench.sweep->key);
  plot.title = fmt::format("The dearest frames against age, by {}", swept_name(*bench.sweep));
  plot.source = bench.environment.device + ", " + bench.environment.driver;
  plot.x_name = "mean age of late texels, in frames";
  plot.y_name = fmt::format("{} per frame, 99th percentile", cost);
  plot.scene = bench_title(bench);
  plot.linear = true;
  for (const CaseResult& row : bench.cases) {
    const std::optional<double> dearest = row.p99 ? cost_of(*row.p99) : std::nullopt;
    const SweepPoint* point = bench.point_of(row.id);
    if (!dearest || point == nullptr || row.stale_texels != 0U) continue;
    auto line = std::ranges::find(plot.lines, case_label(row.id), &PlotLine::name);
    if (line == plot.lines.end())
      line = plot.lines.insert(line,
                               {case_label(row.id), policy_color(row.id.cache), row.id.recorder == "direct"});
    const double age = row.ages ? row.ages->mean : 0;
    const auto after = std::ranges::upper_bound(line->points, age, {}, &PlotPoint::x);
    line->labels.insert(line->labels.begin() + (after - line->points.begin()), point->value);
    line->points.insert(after, {age, *dearest});
  }
  std::erase_if(plot.lines,
                [](const PlotLine& line) { return line.points.size() < 2 || line.points.back().x == 0; });
  return plot;
}

std::vector<ScalingPlot> trade_plots(const BenchResult& bench) {
  std::vector<ScalingPlot> plots;
  plots.push_back(trade_plot(bench, "GPU µs", [](const Percentiles& dearest) { return dearest.gpu_us; }));
  plots.push_back(
      trade_plot(bench, "CPU µs", [](const Percentiles& dearest) { return std::optional(dearest.cpu_us); }));
  plots.push_back(
      trade_plot(bench, "draws", [](const Percentiles& dearest) { return std::optional(dearest.draws); }));
  std::erase_if(plots, [](const ScalingPlot& plot) { return plot.lines.empty(); });
  return plots;
}

}  // namespace

std::vector<ScalingPlot> break_even_plots(const BenchResult& bench) {
  if (is_budget_sweep(*bench.sweep)) return trade_plots(bench);
  std::vector<ScalingPlot> plots;
  for (const SweepCurve& curve : sweep_curves(bench)) {
    if (std::ranges::count_if(curve.points, &CurvePoint::measured) < 2) continue;
    const ScalingPlot blank = blank_ratio_plot(bench, curve);
    auto plot = std::ranges::find(plots, blank.name, &ScalingPlot::name);
    if (plot == plots.end()) plot = plots.insert(plot, blank);
    add_curve(*plot, *bench.sweep, curve);
  }
  return plots;
}

std::vector<ScalingPlot> scaling_plots(const Results& results) {
  ScalingCollector collector;
  for (const Scaling scaling :
       {Scaling::time_by_meshes, Scaling::time_by_lights, Scaling::memory_by_meshes}) {
    for (const auto* group : {&results.scaling, &results.benches}) {
      for (const BenchResult& bench : *group) {
        for (const BenchResult& sized : sized_benches(bench)) collector.add(sized, scaling);
      }
    }
  }
  return collector.finish();
}

}  // namespace shadowbench
