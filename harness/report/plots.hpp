// Plots as inline SVG. Their colours come from the page's style sheet.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "measure/statistics.hpp"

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
};

/// Microseconds against a size, both on logarithmic axes, with a legend.
std::string scaling_plot(const std::string& title, const std::string& x_name,
                         std::span<const PlotLine> lines);

struct TrendMark {
  double x = 0;
  std::string label;
};

/// Microseconds against the number of the run, from 0 to `last_run`.
std::string trend_plot(const PlotLine& line, double last_run, const std::string& first_label,
                       const std::string& last_label, std::span<const TrendMark> steps);

struct PlotInterval {
  std::string name;
  std::size_t color = 0;
  TimeSummary times;
};

/// Each median with its interval and 95th percentile, on one logarithmic axis from `least` to `most`.
std::string interval_plot(const std::string& title, std::span<const PlotInterval> rows, double least,
                          double most);

/// The style sheet's class for a colour number.
std::string color_class(std::size_t color);

}  // namespace shadowbench
