#include "report/sections/bench_report.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include "io/text.hpp"
#include "report/savings.hpp"
#include "report/sections/age_report.hpp"
#include "report/sections/budget_report.hpp"
#include "report/sections/sweep_report.hpp"
#include "report/uncached_views.hpp"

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

bool has_interval(const CaseResult& row) {
  return row.cpu_us.judged_interval().has_value();
}

bool has_speedup(const CaseResult& row) {
  return row.speedup && !row.cpu_us.dearest;
}

bool is_of_script(const CaseResult& row) {
  return row.cpu_us.dearest.has_value();
}

std::string interval_cell(const TimeSummary& times) {
  const std::optional<Interval>& interval = times.judged_interval();
  return interval ? figure(interval->low) + " to " + figure(interval->high) : "";
}

std::string dearest_cell(const std::optional<TimeSummary>& times) {
  if (!times || !times->dearest) return "";
  return times->dearest->us > 0
             ? fmt::format("{} (frame {})", figure(times->dearest->us), times->dearest->frame)
             : "0";
}

/// How the table's times are to be read.
std::string table_sentences(const BenchResult& result) {
  const auto script = std::ranges::find_if(result.cases, is_of_script);
  if (script == result.cases.end()) return "Figures are per frame; times are medians unless named otherwise.";
  const std::uint32_t passes = script->frames / std::max(script->script_frames, 1U);
  return fmt::format(
      "Figures are per frame. A script's frames differ, so its times are means{}. Its dearest frame is the "
      "one with the highest median over the passes.",
      passes == 0 ? ""
                  : fmt::format(" over {} whole pass{} of {}", passes, passes == 1 ? "" : "es",
                                counted(script->script_frames, "frame")));
}

std::string held_sentences(const HeldScene& held) {
  std::vector<std::string> names(held.names.size());
  std::ranges::transform(held.names, names.begin(), in_quotes);
  return fmt::format(
      "The scene is held on its first frame. Its lights see {}, which are the first to move{}.",
      counted(held.seen_casters, "caster"), names.empty() ? "" : ", starting with " + list_text(names));
}

Table bench_table(const BenchResult& result) {
  const bool intervals = std::ranges::any_of(result.cases, has_interval);
  const bool scripts = std::ranges::any_of(result.cases, is_of_script);
  const bool speedups = std::ranges::any_of(result.cases, has_speedup);
  const bool gpu =
      std::ranges::any_of(result.cases, [](const CaseResult& row) { return row.gpu_us.has_value(); });
  const bool ages = std::ranges::any_of(result.cases, &CaseResult::has_ages);

  Table table{.word_columns = 3};
  for (const CaseResult& row : result.cases) {
    std::vector<std::string>& cells = table.rows.emplace_back();
    const auto add = [&](std::string_view heading, std::string cell) {
      if (table.rows.size() == 1) table.headings.emplace_back(heading);
      cells.push_back(std::move(cell));
    };
    const TimeSummary& cpu = row.cpu_us;
    add("workload", row.id.workload);
    add("cache", row.id.cache);
    add("recorder", row.id.recorder);
    add("frames", count_figure(row.frames));
    add(scripts ? "mean CPU µs" : "CPU µs", figure(cpu.judged()));
    if (intervals) add("95% interval", interval_cell(cpu));
    add("p95", figure(cpu.p95));
    add(scripts ? "dearest CPU µs" : "mean", scripts ? dearest_cell(cpu) : figure(cpu.mean));
    if (speedups) add("speed-up", row.speedup ? figure(*row.speedup) + "×" : "");
    if (gpu) add(scripts ? "mean GPU µs" : "GPU µs", row.gpu_us ? count_figure(row.gpu_us->judged()) : "");
    if (gpu && scripts) add("dearest GPU µs", dearest_cell(row.gpu_us));
    for (std::size_t index = 0; index < COUNTER_NAMES.size(); ++index) {
      add(COUNTER_NAMES.at(index), count_figure(row.counters.at(index)));
    }
    if (ages) add("worst age", worst_age_cell(row.ages));
    if (ages) add("mean age", mean_age_cell(row.ages));
    add("policy KiB", count_figure(std::ceil(static_cast<double>(row.policy_bytes) / 1024)));
  }
  return table;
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
  const auto add_lights = [&](std::uint32_t count, std::string_view kind, std::uint32_t size) {
    if (count > 0) text += fmt::format(", {} {} light{}", count, kind, count == 1 ? "" : "s");
    if (count > 0 && scene.packed_size == 0) text += fmt::format(" at {}²", size);
  };
  add_lights(scene.point_lights, "point", scene.point_size);
  add_lights(scene.spot_lights, "spot", scene.spot_size);
  if (const auto& sun = scene.sun)
    text += fmt::format(", {} with {} at {}²", counted(sun->count, "sun"), counted(sun->cascades, "cascade"),
                        sun->size);
  if (scene.packed_size > 0) text += fmt::format(", packed in {}²", scene.packed_size);
  if (scene.generated && scene.generated->stride > 0)
    text += fmt::format(", instances in structs of {} bytes", scene.generated->stride);
  return text;
}

std::string bench_title(const BenchResult& result) {
  std::string title = scene_text(result.scene);
  if (const auto& sweep = result.sweep) {
    const bool same = std::ranges::all_of(
        sweep->points, [&title](const SweepPoint& point) { return scene_text(point.scene) == title; });
    title = same ? fmt::format("{}, by {}", title, printable(swept_name(*sweep)))
                 : fmt::format("by {}, starting with {}", printable(swept_name(*sweep)), title);
  }
  if (const std::string budget = budget_text(result.scene);
      !budget.empty() && !(result.sweep && is_budget_sweep(*result.sweep)))
    title += ", with " + budget;
  return title + (result.record_only ? ", record only" : "");
}

Passages timing_passages(const BenchResult& result) {
  Passages passages = {{table_sentences(result), bench_table(result)}};
  if (!std::ranges::all_of(result.cases, has_interval)) {
    passages.push_back(
        {std::ranges::any_of(result.cases, is_of_script)
             ? "An interval needs at least two passes of the script, and a dozen frames: raise --seconds."
             : fmt::format("Fewer than {} timed frames are too few for an interval.", FEWEST_FOR_INTERVAL)});
  }
  const SceneSummary& fullest =
      result.sweep && !result.sweep->points.empty() ? result.sweep->points.back().scene : result.scene;
  if (fullest.held) passages.push_back({held_sentences(*fullest.held)});
  if (std::ranges::any_of(result.cases, has_speedup)) {
    passages.push_back(
        {"Speed-up is in CPU time over none with direct, so it includes the recorder's gain."});
  }
  for (std::string& line :
       uncached_view_lines(result.cases, [](const CaseResult& row) { return row.id.cache; }))
    passages.push_back({std::move(line)});
  if (!result.sweep || !is_budget_sweep(*result.sweep))
    std::ranges::move(budget_passages(result), std::back_inserter(passages));
  const std::string_view where = result.sweep ? " at the sweep's first value" : "";
  passages.push_back(
      {fmt::format("One memcmp of the model matrices takes {} µs{}.", figure(result.floor_us), where)});
  if (result.bare_loop_us) {
    passages.push_back(
        {fmt::format("A bare loop of as many draw calls as none with direct makes takes {} µs{}.",
                     figure(*result.bare_loop_us), where)});
  }
  if (result.record_only) {
    passages.push_back(
        {"Frames were recorded and not submitted, so no atlas was compared, and CPU times are lower "
         "than those of real frames."});
  }
  return passages;
}

std::vector<FailedCase> bench_failures(const BenchResult& result) {
  std::vector<FailedCase> failures = result.errors;
  for (const CaseResult& row : result.cases) {
    if (row.stale_texels.value_or(0) == 0) continue;
    const std::string ending =
        fmt::format("it ended with {} texels that differ from an uncached redraw", *row.stale_texels);
    const bool by_age = row.ages && !row.staleness.empty();
    failures.push_back({row.id,
                        by_age ? row.staleness : ending + (row.staleness.empty() ? "" : "; " + row.staleness),
                        row.reproduce});
  }
  return failures;
}

std::string bench_text(const BenchResult& result) {
  const std::string savings = terminal_passages(saving_passages(result));
  const std::string timings = terminal_passages(timing_passages(result));
  // A sweep's timings would scroll its sentences off the screen.
  std::string text = fmt::format("{}\n{}\n\n", environment_text(result.environment), bench_title(result)) +
                     (result.sweep ? timings + "\n" + savings : savings + timings) + view_text(result.view);
  for (const FailedCase& failed : bench_failures(result)) {
    text += printable(fmt::format("FAILED: {}: {}", failed.id.name(), failed.message)) + "\n";
    if (!failed.reproduce.empty()) text += "  reproduce  " + printable(failed.reproduce) + "\n";
  }
  if (result.record_only || !result.passed()) return text;
  if (std::ranges::any_of(result.cases, &CaseResult::has_ages))
    return text + "Every case kept to the allowed age, and then caught up with an uncached redraw.\n";
  return text + "Every case ended with the same atlas as an uncached redraw.\n";
}

}  // namespace shadowbench
