#include "report/page/scaling_plots.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "report/bench_report.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t FLOOR_COLOR = 6;

enum class Sweep : std::uint8_t { time_by_meshes, time_by_lights, memory_by_meshes };

/// The first figure for a size stands.
void add_point(ScalingPlot& plot, const PlotLine& style, PlotPoint point) {
  auto line = std::ranges::find(plot.lines, style.name, &PlotLine::name);
  if (line == plot.lines.end()) line = plot.lines.insert(line, style);
  const auto after = std::ranges::lower_bound(line->points, point.x, {}, &PlotPoint::x);
  if (after == line->points.end() || after->x != point.x) line->points.insert(after, point);
}

class SweepCollector {
 public:
  void add(const BenchResult& bench, Sweep sweep) {
    const SceneSummary& scene = bench.scene;
    const double size =
        sweep == Sweep::time_by_lights ? scene.point_lights + scene.spot_lights : scene.meshes;
    if (size == 0) return;
    for (const CaseResult& row : bench.cases) {
      ScalingPlot& plot = plot_for(bench, row.id.workload, sweep);
      if (sweep == Sweep::time_by_meshes && bench.floor_us > 0) {
        add_point(plot, {"memcmp floor", FLOOR_COLOR}, {size, bench.floor_us});
      }
      const std::size_t color = policy_color(row.id.cache);
      if (sweep != Sweep::memory_by_meshes) {
        add_point(plot, {case_label(row.id), color, row.id.recorder == "direct"}, {size, row.cpu_us.median});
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
  ScalingPlot& plot_for(const BenchResult& bench, const std::string& workload, Sweep sweep) {
    const SceneSummary& scene = bench.scene;
    const std::uint32_t lights = scene.point_lights + scene.spot_lights;
    const bool by_lights = sweep == Sweep::time_by_lights;
    const bool memory = sweep == Sweep::memory_by_meshes;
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

}  // namespace

std::vector<ScalingPlot> scaling_plots(const Results& results) {
  SweepCollector collector;
  for (const Sweep sweep : {Sweep::time_by_meshes, Sweep::time_by_lights, Sweep::memory_by_meshes}) {
    for (const auto* group : {&results.scaling, &results.benches}) {
      for (const BenchResult& bench : *group) collector.add(bench, sweep);
    }
  }
  return collector.finish();
}

}  // namespace shadowbench
