#include "report/results.hpp"

#include <algorithm>
#include <cctype>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "io/text.hpp"
#include "report/sections/advice_report.hpp"
#include "report/sections/age_report.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/engine_report.hpp"
#include "report/unique_names.hpp"

namespace shadowbench {
namespace {

Finding scenario_finding(const ScenarioResult& scenario) {
  Finding finding{.suite = "check",
                  .name = scenario.name + "/" + scenario.cache,
                  .standing = scenario.passed() ? Standing::passed : Standing::failed,
                  .seconds = scenario.seconds};
  if (!scenario.recorder.empty()) finding.name += "/" + scenario.recorder;
  for (const Failure& failure : scenario.failures) {
    finding.message += (finding.message.empty() ? "" : "\n") + failure.message;
    for (const std::string& command : {failure.reproduce, failure.approve}) {
      if (!command.empty() && finding.commands.find(command + "\n") == std::string::npos) {
        finding.commands += command + "\n";
      }
    }
  }
  if (scenario.passed() && !scenario.tested()) {
    finding.standing = Standing::untested;
    finding.message = scenario.untested;
  }
  if (scenario.ages) finding.message += (finding.message.empty() ? "" : "\n") + ages_text(*scenario.ages);
  for (const auto& lines : {scenario.skipped, engine_remarks(scenario)}) {
    for (const std::string& line : lines) finding.message += (finding.message.empty() ? "" : "\n") + line;
  }
  return finding;
}

void add_check_findings(std::vector<Finding>& all, const CheckResult& check) {
  std::set<std::string> tested_by_stirring;
  for (const ScenarioResult& scenario : check.scenarios) {
    if (scenario.tested() && !scenario.stirred_from.empty()) tested_by_stirring.insert(scenario.stirred_from);
  }
  for (const ScenarioResult& scenario : check.scenarios) {
    Finding& finding = all.emplace_back(scenario_finding(scenario));
    if (finding.standing == Standing::untested && tested_by_stirring.contains(scenario.name)) {
      finding.standing = Standing::unjudged;
    }
  }
}

void add_bench_failures(std::vector<Finding>& all, const BenchResult& bench) {
  for (const FailedCase& failed : bench_failures(bench)) {
    all.push_back({"bench", timing_name(bench, failed.id), Standing::failed, failed.message,
                   failed.reproduce.empty() ? "" : failed.reproduce + "\n"});
  }
}

Finding gate_finding(const GateCase& gated) {
  Finding finding{
      .suite = "gate", .name = gated.id.name(), .message = std::string(verdict_name(gated.verdict))};
  if (gated.verdict == Verdict::added) finding.standing = Standing::unjudged;
  if (gated.verdict == Verdict::undecided) finding.standing = Standing::undecided;
  if (is_failure(gated.verdict)) finding.standing = Standing::failed;
  if (gated.times) {
    finding.message += fmt::format(": {:.3f} times the other side's time, where {:.3f} passes",
                                   gated.times->ratio, gated.times->limit);
  }
  if (gated.dearest) {
    finding.message += fmt::format(", and {:.3f} times on its dearest frame, where {:.3f} passes",
                                   gated.dearest->ratio, gated.dearest->limit);
  }
  if (!gated.note.empty()) finding.message += ": " + gated.note;
  return finding;
}

}  // namespace

std::vector<const BenchResult*> swept_benches(const Results& results) {
  std::vector<const BenchResult*> swept;
  for (const auto* group : {&results.benches, &results.scaling}) {
    for (const BenchResult& bench : *group) {
      if (bench.sweep && !bench.cases.empty()) swept.push_back(&bench);
    }
  }
  return swept;
}

std::vector<Finding> findings(const Results& results) {
  std::vector<Finding> all = results.verdicts;
  for (const std::string& problem : results.shard_problems) {
    all.push_back({"shards", "shards", Standing::failed, problem});
  }
  for (const CheckResult& check : results.checks) add_check_findings(all, check);
  for (const BenchResult& bench : results.benches) {
    for (const CaseResult& row : bench.cases) {
      if (row.stale_texels.value_or(0) > 0) continue;
      all.push_back({"bench", timing_name(bench, row.id),
                     bench.record_only ? Standing::unjudged : Standing::passed,
                     bench.record_only ? "frames were not submitted, so no atlas was compared" : ""});
    }
    add_bench_failures(all, bench);
  }
  for (const BenchResult& bench : results.scaling) add_bench_failures(all, bench);
  for (const GateResult& gate : results.gates) {
    for (const GateCase& gated : gate.cases) all.push_back(gate_finding(gated));
  }
  UniqueNames names;
  for (Finding& finding : all) finding.name = names.claim(printable(finding.name));
  return all;
}

Standing overall_standing(std::span<const Finding> all) {
  std::set<std::string_view> tested_suites;
  for (const Finding& finding : all) {
    if (finding.standing == Standing::passed) tested_suites.insert(finding.suite);
  }
  Standing worst = Standing::unjudged;
  for (const Finding& finding : all) {
    if (finding.standing != Standing::untested || !tested_suites.contains(finding.suite))
      worst = std::max(worst, finding.standing);
  }
  return worst;
}

std::string verdict_line(std::span<const Finding> all) {
  const auto count = [all](Standing standing) {
    return std::ranges::count(all, standing, &Finding::standing);
  };
  const Standing worst = overall_standing(all);
  if (worst == Standing::unjudged) return "Timings only: no result to judge";
  std::string name(standing_name(worst));
  name.front() = static_cast<char>(std::toupper(name.front()));
  const bool also_untested = worst != Standing::untested && count(Standing::untested) > 0;
  return fmt::format("{}: {} of {} results{}", name, count(worst),
                     std::ssize(all) - count(Standing::unjudged),
                     also_untested ? fmt::format(", {} untested", count(Standing::untested)) : "");
}

std::vector<Finding> troubles(std::span<const Finding> all) {
  std::vector<Finding> worst_first;
  std::ranges::copy_if(all, std::back_inserter(worst_first),
                       [](const Finding& one) { return !is_success(one.standing); });
  std::ranges::stable_sort(worst_first, std::greater(), &Finding::standing);
  return worst_first;
}

std::string results_text(const Results& results) {
  std::string text;
  for (const std::string& damage : results.history.skipped) text += "Skipped " + damage + "\n";
  for (const MachineHistory& machine : results.history.machines) {
    const Table steps = steps_table(machine);
    if (!steps.rows.empty())
      text += fmt::format("Lasting steps on {}:\n{}", printable(machine.title), terminal_table(steps));
  }
  const std::vector<Finding> all = findings(results);
  for (const Finding& finding : troubles(all)) {
    text += fmt::format("{}: {}\n", finding.name, printable(finding.headline()));
  }
  if (const std::optional<Advice> advice = advice_of(results)) {
    if (!text.empty()) text += "\n";
    for (const AdviceLine& line : advice_lines(*advice)) text += printable(line.text) + "\n";
  }
  return text + verdict_line(all) + ".\n";
}

std::string timing_name(const BenchResult& bench, const CaseId& id) {
  const SceneSummary& scene = bench.scene_of(id);
  return fmt::format("{}/lights:{}/meshes:{}{}", id.name(), scene.point_lights + scene.spot_lights,
                     scene.meshes, bench.record_only ? "/record_only" : "");
}

Table steps_table(const MachineHistory& machine) {
  Table table{{"case", "commits", "first seen", "before µs", "after µs", "change"}, 3};
  for (const Trend& trend : machine.trends) {
    for (const LastingStep& step : trend.steps) {
      table.rows.push_back({trend.id.name(), machine.commit_range(trend, step),
                            machine.runs[trend.runs[step.at]].recorded_at.substr(0, 10), figure(step.before),
                            figure(step.after),
                            fmt::format("{:+.0f}%", 100 * (step.after / step.before - 1))});
    }
  }
  return table;
}

}  // namespace shadowbench
