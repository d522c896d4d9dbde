#include "report/page/plots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <limits>

#include <fmt/format.h>
#include <shadow_cache/policy.hpp>

#include "page_assets.hpp"
#include "report/markup.hpp"

namespace shadowbench {
namespace {

constexpr double PLOT_WIDTH = 360;
constexpr double PLOT_LEFT = 60;
constexpr double PLOT_RIGHT = PLOT_WIDTH - 18;
/// About the mean, in the style sheet's font.
constexpr double LETTER_WIDTH = 5.6;
/// The clock's resolution in microseconds, which stands in for zero on a logarithmic axis.
constexpr double SMALLEST_PLOTTED = 0.001;

class Axis {
 public:
  /// Spans whole powers of ten.
  static Axis decades(double least, double most, double from, double to) {
    const int first = static_cast<int>(std::floor(std::log10(std::max(least, SMALLEST_PLOTTED))));
    const int last =
        std::max(first + 1, static_cast<int>(std::ceil(std::log10(std::max(most, SMALLEST_PLOTTED)))));
    std::vector<double> ticks;
    for (int power = first; power <= last; ++power) ticks.push_back(std::pow(10.0, power));
    return {std::move(ticks), true, from, to};
  }

  /// Spans a few round steps.
  static Axis steps(double least, double most, double from, double to) {
    const double rough = std::max({most - least, most / 10, SMALLEST_PLOTTED}) / 3;
    const double unit = std::pow(10.0, std::floor(std::log10(rough)));
    const double step = unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : 2);
    std::vector<double> ticks = {std::floor(least / step) * step};
    while (ticks.size() < 2 || ticks.back() < most) ticks.push_back(ticks.back() + step);
    return {std::move(ticks), false, from, to};
  }

  Axis(std::vector<double> ticks, bool logarithmic, double from, double to)
      : ticks_(std::move(ticks)), logarithmic_(logarithmic), from_(from), to_(to) {}

  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] double place(double value) const {
    const double span = scaled(ticks_.back()) - scaled(ticks_.front());
    return std::lerp(
        from_, to_,
        span > 0 ? (scaled(std::clamp(value, ticks_.front(), ticks_.back())) - scaled(ticks_.front())) / span
                 : 0.5);
  }

 private:
  [[nodiscard]] double scaled(double value) const {
    return logarithmic_ ? std::log(std::max(value, SMALLEST_PLOTTED)) : value;
  }

  std::vector<double> ticks_;
  bool logarithmic_;
  double from_;
  double to_;
};

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string svg_line(std::string_view kind, PlotPoint from, PlotPoint to, std::string_view tip = "") {
  return fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}">{}</path>)", kind, from.x, from.y,
                     to.x, to.y, tip.empty() ? "" : element("title", tip));
}

std::string svg_dot(PlotPoint at, std::string_view tip) {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3">{}</circle>)", at.x, at.y,
                     element("title", tip));
}

std::string tick_label(double value) {
  return value >= 1000 ? count_figure(std::round(value)) : fmt::format("{:.4g}", value);
}

std::string level_lines(const Axis& y, const char* unit = "") {
  std::string svg;
  for (const double tick : y.ticks()) {
    svg += svg_line("grid", {PLOT_LEFT, y.place(tick)}, {PLOT_RIGHT, y.place(tick)});
    svg += svg_text(PLOT_LEFT - 6, y.place(tick) + 4, "end", tick_label(tick) + unit);
  }
  return svg;
}

std::string upright_lines(const Axis& x, double top, double bottom) {
  std::string svg;
  for (const double tick : x.ticks()) {
    svg += svg_line("grid", {x.place(tick), top}, {x.place(tick), bottom});
    svg += svg_text(x.place(tick), bottom + 14, "middle", tick_label(tick));
  }
  return svg;
}

std::string line_classes(const PlotLine& line) {
  return color_class(line.color) + (line.dashed ? " dashed" : "");
}

/// Outlines of different shapes, so that none hides another.
std::string svg_mark(const PlotLine& line, PlotPoint at, std::string_view tip = "") {
  constexpr std::array<std::string_view, 5> SHAPES = {
      "m-3 -3l6 6m0 -6l-6 6", "m-3.5 -3.5h7v7h-7z", "m-2.2 0a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0 -4.4 0",
      "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z", "m0 -5l4.5 8h-9z"};
  return fmt::format(R"(<path class="mark" d="M{:.1f} {:.1f}{}">{}</path>)", at.x, at.y,
                     SHAPES.at(line.color % SHAPES.size()), tip.empty() ? "" : element("title", tip));
}

std::string svg_series(const PlotLine& line, const Axis& x, const Axis& y, bool with_marks) {
  std::string corners;
  std::string marks;
  for (const PlotPoint& point : line.points) {
    corners += fmt::format("{:.1f},{:.1f} ", x.place(point.x), y.place(point.y));
    if (with_marks)
      marks += svg_mark(line, {x.place(point.x), y.place(point.y)},
                        fmt::format("{}: {}", line.name, figure(point.y)));
  }
  return fmt::format(R"(<g class="{}"><polyline points="{}"/>{}</g>)", line_classes(line), corners, marks);
}

/// Each solid line is drawn again in dashes that no other has, so lines that coincide show their colours in
/// turn.
std::string svg_all_series(std::span<const PlotLine> lines, const Axis& x, const Axis& y) {
  constexpr std::size_t DASH = 5;
  std::string svg;
  std::string dashes;
  const auto solid = static_cast<std::size_t>(std::ranges::count(lines, false, &PlotLine::dashed));
  std::size_t turn = 0;
  for (const PlotLine& line : lines) {
    svg += svg_series(line, x, y, true);
    if (line.dashed || solid < 2) continue;
    std::string pieces;
    for (std::size_t end = 1; end < line.points.size(); ++end) {
      const PlotPoint& from = line.points[end - 1];
      const PlotPoint& to = line.points[end];
      pieces += fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x.place(from.x), y.place(from.y), x.place(to.x),
                            y.place(to.y));
    }
    dashes += fmt::format(R"(<path class="turn {}" d="{}" stroke-dasharray="{} {}" stroke-dashoffset="{}"/>)",
                          color_class(line.color), pieces, DASH, DASH * (solid - 1), DASH * turn++);
  }
  return svg + dashes;
}

std::string svg_figure(const std::string& title, double height, const std::string& svg) {
  return fmt::format(
             R"(<figure class="plot">{}<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg></figure>)",
             element("figcaption", title), PLOT_WIDTH, height, escaped(title), svg) +
         "\n";
}

std::pair<double, double> height_range(std::span<const PlotLine> lines) {
  std::pair<double, double> range = {std::numeric_limits<double>::max(), 0};
  for (const PlotLine& line : lines) {
    for (const PlotPoint& point : line.points) {
      range = {std::min(range.first, point.y), std::max(range.second, point.y)};
    }
  }
  return range;
}

constexpr double SCALING_TOP = 24;
constexpr double SCALING_RIGHT = PLOT_RIGHT - 10;
constexpr double SCALING_BOTTOM = 200;
constexpr double LEGEND_TOP = SCALING_BOTTOM + 44;
constexpr double LEGEND_ROW = 14;

double scaling_height(const ScalingPlot& plot) {
  return LEGEND_TOP + LEGEND_ROW * std::ceil(static_cast<double>(plot.lines.size()) / (plot.ratios ? 1 : 2));
}

std::string svg_legend(std::span<const PlotLine> lines, bool two_columns) {
  std::string svg;
  PlotPoint at{PLOT_LEFT, LEGEND_TOP};
  for (const PlotLine& line : lines) {
    svg += fmt::format(R"(<g class="{}">{}</g>{})", line_classes(line),
                       svg_line("key", at, {at.x + 18, at.y}) + svg_mark(line, {at.x + 9, at.y}),
                       svg_text(at.x + 23, at.y + 3, "start", line.name));
    at = two_columns && at.x == PLOT_LEFT ? PlotPoint{(PLOT_LEFT + PLOT_RIGHT) / 2, at.y}
                                          : PlotPoint{PLOT_LEFT, at.y + LEGEND_ROW};
  }
  return svg;
}

std::string cost_drawing(std::span<const PlotLine> lines) {
  std::vector<double> sizes;
  for (const PlotLine& line : lines) {
    for (const PlotPoint& point : line.points) sizes.push_back(point.x);
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  const Axis x = sizes.size() <= 5 ? Axis(sizes, true, PLOT_LEFT, SCALING_RIGHT)
                                   : Axis::decades(sizes.front(), sizes.back(), PLOT_LEFT, SCALING_RIGHT);
  const auto [least, most] = height_range(lines);
  const Axis y = Axis::decades(least, most, SCALING_BOTTOM, SCALING_TOP);

  std::string svg = level_lines(y) + upright_lines(x, SCALING_TOP, SCALING_BOTTOM);
  svg += svg_all_series(lines, x, y);
  return svg;
}

/// The last keeps its label, and any other that has room for it.
std::string svg_ticks(std::span<const PlotMark> ticks, const Axis& x) {
  const auto half_width = [](const PlotMark& tick) {
    return LETTER_WIDTH * static_cast<double>(tick.label.size() + 1) / 2;
  };
  const double end = x.place(ticks.back().x) - half_width(ticks.back());
  std::string svg;
  double taken = 0;
  for (const PlotMark& tick : ticks) {
    const double at = x.place(tick.x);
    if (&tick != &ticks.back() && (at - half_width(tick) < taken || at + half_width(tick) > end)) continue;
    svg += svg_line("grid", {at, SCALING_TOP}, {at, SCALING_BOTTOM}) +
           svg_text(at, SCALING_BOTTOM + 14, "middle", tick.label);
    taken = at + half_width(tick);
  }
  return svg;
}

std::string ratio_drawing(std::span<const PlotLine> lines, const RatioAxes& axes) {
  const Axis x({axes.ticks.front().x, axes.ticks.back().x}, false, PLOT_LEFT, SCALING_RIGHT);
  const Axis y = Axis::steps(0, std::max(height_range(lines).second, 1.1), SCALING_BOTTOM, SCALING_TOP);
  const double even = y.place(1);
  std::string svg = fmt::format(R"(<rect class="losing" x="{}" y="{}" width="{}" height="{:.1f}"/>)",
                                PLOT_LEFT, SCALING_TOP, PLOT_RIGHT - PLOT_LEFT, even - SCALING_TOP) +
                    level_lines(y, "×") + svg_ticks(axes.ticks, x) +
                    svg_line("even", {PLOT_LEFT, even}, {PLOT_RIGHT, even}) +
                    svg_text(PLOT_LEFT + 4, SCALING_TOP + 11, "start", "slower than no cache");
  svg += svg_all_series(lines, x, y);
  for (const PlotMark& mark : axes.break_evens) {
    svg += fmt::format(
        R"(<g class="break-even {}">{}<circle cx="{:.1f}" cy="{:.1f}" r="4.5">{}</circle></g>)",
        color_class(mark.color), svg_line("drop", {x.place(mark.x), even}, {x.place(mark.x), SCALING_BOTTOM}),
        x.place(mark.x), even, element("title", mark.label));
  }
  return axes.continuous ? svg : R"(<g class="unjoined">)" + svg + "</g>";
}

/// A label is left out where it would cover an earlier one.
std::string linear_drawing(std::span<const PlotLine> lines) {
  double widest = 1;
  for (const PlotLine& line : lines) {
    for (const PlotPoint& point : line.points) widest = std::max(widest, point.x);
  }
  const Axis x = Axis::steps(0, widest * 1.15, PLOT_LEFT, SCALING_RIGHT);
  const Axis y = Axis::steps(0, std::max(height_range(lines).second * 1.1, 1.0), SCALING_BOTTOM, SCALING_TOP);
  std::string svg = level_lines(y) + upright_lines(x, SCALING_TOP, SCALING_BOTTOM);
  std::vector<PlotPoint> labelled;
  for (const PlotLine& line : lines) {
    svg += svg_series(line, x, y, true);
    for (std::size_t index = 0; index < line.labels.size(); ++index) {
      const PlotPoint at = {x.place(line.points[index].x) + 4, y.place(line.points[index].y) - 5};
      const auto covers = [&at](const PlotPoint& other) {
        return std::abs(other.x - at.x) < 6 * LETTER_WIDTH && std::abs(other.y - at.y) < 10;
      };
      if (std::ranges::any_of(labelled, covers)) continue;
      labelled.push_back(at);
      svg += svg_text(at.x, at.y, "start", line.labels[index]);
    }
  }
  return svg;
}

std::string scaling_drawing(const ScalingPlot& plot) {
  return (plot.ratios   ? ratio_drawing(plot.lines, *plot.ratios)
          : plot.linear ? linear_drawing(plot.lines)
                        : cost_drawing(plot.lines)) +
         svg_text(PLOT_LEFT, SCALING_TOP - 10, "start", plot.y_name) +
         svg_text((PLOT_LEFT + PLOT_RIGHT) / 2, SCALING_BOTTOM + 28, "middle", plot.x_name) +
         svg_legend(plot.lines, !plot.ratios);
}

/// Breaks at spaces, so that each line fits across a plot.
std::vector<std::string> wrapped_lines(std::string_view text) {
  constexpr auto LETTERS = static_cast<std::size_t>((PLOT_WIDTH - 16) / LETTER_WIDTH);
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t space = text.size() <= LETTERS ? std::string_view::npos : text.rfind(' ', LETTERS);
    lines.emplace_back(text.substr(0, space));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

}  // namespace

std::string color_class(std::size_t color) {
  constexpr std::size_t COLORS = 10;
  return fmt::format("c{}", color % COLORS);
}

std::size_t policy_color(const std::string& cache) {
  return static_cast<std::size_t>(std::ranges::find(shadow_cache::POLICY_NAMES, cache) -
                                  shadow_cache::POLICY_NAMES.begin());
}

std::string case_label(const CaseId& id) {
  return std::filesystem::path(id.cache).filename().string() + ", " + id.recorder;
}

std::string scaling_figure(const ScalingPlot& plot) {
  return svg_figure(plot.title, scaling_height(plot), scaling_drawing(plot));
}

std::string scaling_svg_file(const ScalingPlot& plot) {
  constexpr double ENLARGED = 1.25;
  std::string notes;
  double heading = 22;
  for (const std::string& note : {plot.scene, plot.source}) {
    for (const std::string& line : wrapped_lines(note)) {
      notes += svg_text(8, heading + 8, "start", line);
      heading += LEGEND_ROW;
    }
  }
  const double height = heading + scaling_height(plot);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="plot" width="{}" height="{}" viewBox="0 0 {} {}">
{}<style>{}</style>
<rect class="paper" width="100%" height="100%"/><g class="heading">{}</g>{}
<g transform="{}">{}</g>
</svg>
)",
      ENLARGED * PLOT_WIDTH, ENLARGED * height, PLOT_WIDTH, height, element("title", plot.title), PLOT_STYLE,
      svg_text(8, 16, "start", plot.title), notes, fmt::format("translate(0 {})", heading),
      scaling_drawing(plot));
}

std::string trend_plot(const PlotLine& line, double last_run, const std::string& first_label,
                       const std::string& last_label, std::span<const PlotMark> steps) {
  constexpr double TOP = 10;
  constexpr double BOTTOM = 100;
  constexpr std::size_t MAX_DOTS = 30;
  const auto [least, most] = height_range({&line, 1});
  const Axis x({0, last_run}, false, PLOT_LEFT, PLOT_RIGHT);
  const Axis y = Axis::steps(least, most, BOTTOM, TOP);
  std::string svg = level_lines(y, " µs") +
                    svg_text((PLOT_LEFT + PLOT_RIGHT) / 2, BOTTOM + 16, "middle", "runs in order") +
                    svg_text(PLOT_LEFT, BOTTOM + 16, "start", first_label) +
                    svg_text(PLOT_RIGHT, BOTTOM + 16, "end", last_label) +
                    svg_series(line, x, y, line.points.size() <= MAX_DOTS);
  for (const PlotMark& step : steps) {
    svg += svg_line("step", {x.place(step.x), TOP - 6}, {x.place(step.x), BOTTOM}, step.label);
  }
  return svg_figure(line.name, BOTTOM + 22, svg);
}

std::string interval_plot(const std::string& title, std::span<const PlotInterval> rows, double least,
                          double most) {
  constexpr double ROW_HEIGHT = 18;
  constexpr double NAMES_WIDTH = 104;
  const double bottom = ROW_HEIGHT * static_cast<double>(rows.size());
  const Axis x = Axis::decades(least, most, NAMES_WIDTH, PLOT_RIGHT);
  std::string svg = upright_lines(x, 0, bottom);
  double y = ROW_HEIGHT / 2;
  for (const PlotInterval& row : rows) {
    const TimeSummary& times = row.times;
    std::string bounds;
    std::string bar;
    if (const auto& interval = times.judged_interval()) {
      bounds = fmt::format(" ({} to {})", figure(interval->low), figure(interval->high));
      bar = svg_line("interval", {x.place(interval->low), y}, {x.place(interval->high), y});
    }
    const PlotPoint dot{x.place(times.judged()), y};
    svg += svg_text(NAMES_WIDTH - 6, y + 4, "end", row.name);
    svg += fmt::format(R"(<g class="{}">{}{}{}</g>)", color_class(row.color),
                       svg_line("tail", dot, {x.place(times.tail()), y}), bar,
                       svg_dot(dot, fmt::format("{}: {} µs{}", row.name, figure(times.judged()), bounds)));
    y += ROW_HEIGHT;
  }
  return svg_figure(
      title, bottom + 34,
      svg + svg_text((NAMES_WIDTH + PLOT_RIGHT) / 2, bottom + 28, "middle", "µs per frame, logarithmic"));
}

}  // namespace shadowbench
