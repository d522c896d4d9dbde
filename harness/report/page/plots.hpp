// Plots as SVG. Their look is in plots.css.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/bench_result.hpp"

namespace shadowbench {

struct PlotPoint {
  double x = 0;
  double y = 0;
};

struct PlotLine {
  std::string name;
  /// Lines of one colour number look alike from plot to plot.
  std::size_t color = 0;
  bool dashed = false;
  std::vector<PlotPoint> points;
  /// One for each point, or none.
  std::vector<std::string> labels;
};

/// A place along the x axis.
struct PlotMark {
  double x = 0;
  std::string label;
  std::size_t color = 0;
};

/// What makes a plot one of times over those of no cache. Both of its axes are linear, in the points' units.
struct RatioAxes {
  /// In rising order.
  std::vector<PlotMark> ticks;
  std::vector<PlotMark> break_evens;
  /// Whether there are values between the ticks, so that lines may join the points.
  bool continuous = true;
};

/// A cost against a size, both on logarithmic axes unless it has `ratios` or is `linear`.
struct ScalingPlot {
  /// For its file.
  std::string name;
  std::string title;
  /// The device and driver.
  std::string source;
  std::string x_name;
  std::string y_name;
  std::vector<PlotLine> lines;
  /// For its file: the scene, if the title does not name it.
  std::string scene;
  std::optional<RatioAxes> ratios;
  /// Both axes start at 0.
  bool linear = false;
};

std::string scaling_figure(const ScalingPlot& plot);
/// The same as a whole SVG file, with its own title, legend and style.
std::string scaling_svg_file(const ScalingPlot& plot);

/// Microseconds against the number of the run, from 0 to `last_run`.
std::string trend_plot(const PlotLine& line, double last_run, const std::string& first_label,
                       const std::string& last_label, std::span<const PlotMark> steps);

struct PlotInterval {
  std::string name;
  std::size_t color = 0;
  TimeSummary times;
};

/// Each time as it is judged, with its interval and its tail, on one logarithmic axis from `least` to `most`.
std::string interval_plot(const std::string& title, std::span<const PlotInterval> rows, double least,
                          double most);

/// Each built-in policy has a colour number of its own, and plug-ins share the next.
std::size_t policy_color(const std::string& cache);
/// Such as "precise, indirect". A plug-in goes by its file's name.
std::string case_label(const CaseId& id);

/// The style sheet's class for a colour number.
std::string color_class(std::size_t color);

}  // namespace shadowbench
