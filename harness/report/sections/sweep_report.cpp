#include "report/sections/sweep_report.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/sweep_curves.hpp"

namespace shadowbench {
namespace {

std::string value_text(const Sweep& sweep, const CurvePoint& point) {
  return has_order(sweep) ? count_figure(point.x) : point.value;
}

/// Such as "from 5 to 20 movers", "at 1 mesh" or "up to size 256".
std::string with_swept_name(const Sweep& sweep, std::string_view preposition, const std::string& values) {
  std::string name = swept_name(sweep);
  if (!name.ends_with('s')) return fmt::format("{} {} {}", preposition, name, values);
  if (values == "1") name.resize(name.size() - (name.ends_with("shes") ? 2 : 1));
  return fmt::format("{} {} {}", preposition, values, name);
}

/// The values at which the curve has the effect, in words. Empty if there are none.
std::string where_text(const Sweep& sweep, const SweepCurve& curve, Effect effect) {
  const std::vector<CurvePoint>& points = curve.points;
  const auto has_effect = [effect](const CurvePoint& point) { return point.effect == effect; };
  if (points.size() > 1 && std::ranges::all_of(points, has_effect)) return "at every value tried";
  std::vector<std::string> stretches;
  for (auto first = points.begin();
       (first = std::find_if(first, points.end(), has_effect)) != points.end();) {
    const auto end = has_order(sweep) ? std::find_if_not(first, points.end(), has_effect) : first + 1;
    const std::string last = value_text(sweep, *(end - 1));
    if (end - first == 1) {
      stretches.push_back(with_swept_name(sweep, "at", last));
    } else if (first == points.begin() && first->x <= 1) {
      stretches.push_back(with_swept_name(sweep, "up to", last));
    } else {
      stretches.push_back(with_swept_name(sweep, "from", value_text(sweep, *first) + " to " + last));
    }
    first = end;
  }
  return fmt::to_string(fmt::join(stretches, " and "));
}

/// `curves` are one cache's: CPU, then GPU if it was timed.
std::string effect_sentences(const Sweep& sweep, std::span<const SweepCurve> curves) {
  const auto subject = [](const SweepCurve& curve) {
    return curve.time == TimeKind::cpu ? "CPU" : "GPU time";
  };
  const auto clauses = [&](Effect effect, std::string_view before) {
    std::vector<std::string> parts;
    for (const SweepCurve& curve : curves) {
      if (const std::string where = where_text(sweep, curve, effect); !where.empty())
        parts.push_back(fmt::format("{}{} {}", before, subject(curve), where));
    }
    return fmt::to_string(fmt::join(parts, ", and "));
  };
  std::vector<std::string> never;
  for (const SweepCurve& curve : curves) {
    if (where_text(sweep, curve, Effect::saves).empty()) never.emplace_back(subject(curve));
  }
  std::string text = clauses(Effect::saves, "");
  if (!text.empty()) text = "saves " + text + (never.empty() ? "" : ", but ");
  if (!never.empty())
    text += fmt::format("shows no saving of {} at any value tried", fmt::join(never, " or "));
  text = fmt::format("With {}, {} {}.", curves.front().recorder, curves.front().cache, text);

  const auto add = [&text](std::string_view start, const std::string& rest) {
    if (!rest.empty()) text += fmt::format(" {} {}.", start, rest);
  };
  add("It costs", clauses(Effect::loses, "more "));
  add("It is within noise of no cache", clauses(Effect::level, "for "));
  add("The times were too noisy to judge", clauses(Effect::noisy, ""));
  add("Its atlas was stale", where_text(sweep, curves.front(), Effect::stale));
  add("There is no figure", clauses(Effect::missing, "for "));
  return text;
}

std::string ratio_cell(const CurvePoint& point) {
  if (!point.measured()) return point.effect == Effect::stale ? "stale" : "-";
  if (point.ratio == 0) return "no work";
  return (point.unclear() ? "~" : "") + figure(point.ratio) + "×";
}

/// `curves` are one recorder's.
Table ratio_table(const Sweep& sweep, std::span<const SweepCurve> curves) {
  Table table{{swept_name(sweep)}, has_order(sweep) ? 0U : 1U};
  for (const CurvePoint& point : curves.front().points) table.rows.push_back({value_text(sweep, point)});
  for (const TimeKind time : {TimeKind::cpu, TimeKind::gpu}) {
    for (const SweepCurve& curve : curves) {
      if (curve.time != time) continue;
      table.headings.push_back(fmt::format("{} {}", curve.cache, time_name(time)));
      for (std::size_t row = 0; row < curve.points.size(); ++row)
        table.rows[row].push_back(ratio_cell(curve.points[row]));
    }
  }
  return table;
}

/// Takes the curves off the front that have the first one's `member`.
std::span<const SweepCurve> take_alike(std::span<const SweepCurve>& curves,
                                       std::string SweepCurve::* member) {
  std::size_t count = 1;
  while (count < curves.size() && curves[count].*member == curves.front().*member) ++count;
  return std::exchange(curves, curves.subspan(count)).first(count);
}

}  // namespace

std::string swept_name(const Sweep& sweep) {
  std::string name = sweep.key;
  std::ranges::replace(name, '_', ' ');
  return name;
}

Passages sweep_passages(const BenchResult& bench) {
  const Sweep& sweep = *bench.sweep;
  const std::vector<SweepCurve> curves = sweep_curves(bench);
  if (curves.empty())
    return {{"A break-even needs times of both none and a cache: list both in --cache, as in none,precise."}};
  Passages passages;
  for (std::span<const SweepCurve> rest = curves; !rest.empty();) {
    std::span<const SweepCurve> of_recorder = take_alike(rest, &SweepCurve::recorder);
    Table table = ratio_table(sweep, of_recorder);
    passages.push_back(
        {fmt::format("Mean time over that of none, both with {}{}. Below 1×, the cache saves; ~ "
                     "marks a figure that noise leaves on either side of 1×.",
                     of_recorder.front().recorder, bench.record_only ? " (record only)" : ""),
         std::move(table)});
    while (!of_recorder.empty())
      passages.push_back({effect_sentences(sweep, take_alike(of_recorder, &SweepCurve::cache))});
  }
  if (bench.record_only)
    passages.push_back(
        {"The sweep's frames were recorded and not submitted, so it says nothing of GPU time."});
  return passages;
}

}  // namespace shadowbench
