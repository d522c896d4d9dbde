#include <fmt/format.h>

#include "io/text.hpp"
#include "report/ci_formats.hpp"
#include "report/files/result_keys.hpp"
#include "report/sections/advice_report.hpp"
#include "report/unique_names.hpp"

namespace shadowbench {
namespace {

std::vector<std::pair<std::string, TimeSummary>> named_cpu_times(const Results& results) {
  UniqueNames names;
  std::vector<std::pair<std::string, TimeSummary>> times;
  for (const BenchResult& bench : results.benches) {
    for (const CaseResult& row : bench.cases)
      times.emplace_back(names.claim(timing_name(bench, row.id)), row.cpu_us);
  }
  return times;
}

}  // namespace

std::string github_benchmark_json(const Results& results) {
  JsonOutput rows = JsonOutput::array();
  for (const auto& [name, times] : named_cpu_times(results)) {
    rows.push_back({{"name", name}, {"unit", "us"}, {"value", times.judged()}});
    if (const auto& bounds = times.judged_interval()) {
      rows.back()["range"] =
          fmt::format("± {:.3f}", std::max(bounds->high - times.judged(), times.judged() - bounds->low));
    }
  }
  return json_file_text(rows);
}

std::string bencher_json(const Results& results) {
  JsonOutput rows = JsonOutput::object();
  for (const auto& [name, times] : named_cpu_times(results)) {
    JsonOutput& latency = rows[name]["latency"];
    latency["value"] = std::round(1000 * times.judged());
    if (const auto& bounds = times.judged_interval()) {
      latency.update({{"lower_value", std::round(1000 * bounds->low)},
                      {"upper_value", std::round(1000 * bounds->high)}});
    }
  }
  return json_file_text(rows);
}

std::string results_json(const Results& results) {
  JsonOutput object = {{"schema", RESULT_SCHEMA}};
  if (!results.checks.empty()) {
    CheckResult joined = results.checks.front();
    for (const CheckResult& check : std::span(results.checks).subspan(1)) {
      joined.scenarios.insert(joined.scenarios.end(), check.scenarios.begin(), check.scenarios.end());
    }
    object = with_keys(std::move(object), std::move(joined), check_keys);
  }
  if (!results.benches.empty()) object = with_keys(std::move(object), results.benches.front(), bench_keys);
  Keys keys(object);
  std::vector<BenchResult> scaling = results.scaling;
  keys.object("scaling", scaling, bench_keys, OMITTED_IF_EMPTY);
  std::optional<Advice> advice = advice_of(results);
  keys.object("advice", advice, advice_keys, OMITTED_IF_EMPTY);
  const std::vector<Finding> all = findings(results);
  object["passed"] = is_success(overall_standing(all));
  object["verdict"] = standing_name(overall_standing(all));
  object["problems"] = JsonOutput::array();
  for (const Finding& finding : troubles(all))
    object["problems"].push_back(finding.name + ": " + finding.headline());
  object["shard_problems"] = results.shard_problems;
  for (const MachineHistory& machine : results.history.machines) {
    for (const Trend& trend : machine.trends) {
      for (const LastingStep& step : trend.steps) {
        object["steps"].push_back({{"machine", machine.title},
                                   {"name", trend.id.name()},
                                   {"commits", machine.commit_range(trend, step)},
                                   {"before_us", step.before},
                                   {"after_us", step.after}});
      }
    }
  }
  return json_file_text(object);
}

std::string scaling_json(std::span<const BenchResult> scaling) {
  return json_of(std::vector(scaling.begin(), scaling.end()),
                 [](Keys& keys, auto& benches) { keys.object("scaling", benches, bench_keys); });
}

}  // namespace shadowbench
