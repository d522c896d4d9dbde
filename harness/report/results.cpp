#include "report/results.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/text.hpp"
#include "report/bench_report.hpp"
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
  return finding;
}

Finding gate_finding(const GateCase& gated) {
  Finding finding{
      .suite = "gate", .name = gated.id.name(), .message = std::string(verdict_name(gated.verdict))};
  if (gated.verdict == Verdict::undecided) finding.standing = Standing::undecided;
  if (is_failure(gated.verdict)) finding.standing = Standing::failed;
  if (gated.times) {
    finding.message += fmt::format(": {:.3f} times the other side's time, where {:.3f} passes",
                                   gated.times->ratio, gated.times->limit);
  }
  if (!gated.note.empty()) finding.message += ": " + gated.note;
  return finding;
}

}  // namespace

std::vector<Finding> findings(const Results& results) {
  std::vector<Finding> all;
  all.reserve(results.shard_problems.size());
  for (const std::string& problem : results.shard_problems) {
    all.push_back({"shards", "shards", Standing::failed, problem});
  }
  for (const CheckResult& check : results.checks) {
    for (const ScenarioResult& scenario : check.scenarios) all.push_back(scenario_finding(scenario));
  }
  for (const BenchResult& bench : results.benches) {
    for (const CaseResult& row : bench.cases) {
      if (row.stale_texels.value_or(0) == 0) all.push_back({"bench", timing_name(bench, row.id)});
    }
    for (const FailedCase& failed : bench_failures(bench)) {
      all.push_back({"bench", timing_name(bench, failed.id), Standing::failed, failed.message,
                     failed.reproduce.empty() ? "" : failed.reproduce + "\n"});
    }
  }
  for (const GateResult& gate : results.gates) {
    for (const GateCase& gated : gate.cases) all.push_back(gate_finding(gated));
  }
  UniqueNames names;
  for (Finding& finding : all) finding.name = names.claim(printable(finding.name));
  return all;
}

Standing overall_standing(std::span<const Finding> all) {
  Standing worst = Standing::passed;
  for (const Finding& finding : all) worst = std::max(worst, finding.standing);
  return worst;
}

std::string verdict_line(std::span<const Finding> all) {
  if (all.empty()) return "History only: no result to judge";
  const Standing worst = overall_standing(all);
  if (worst == Standing::passed) return fmt::format("Passed: {0} of {0} results", all.size());
  const auto count = std::count_if(all.begin(), all.end(),
                                   [worst](const Finding& finding) { return finding.standing == worst; });
  return fmt::format("{}: {} of {} results", worst == Standing::failed ? "Failed" : "Undecided", count,
                     all.size());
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
  for (const Finding& finding : all) {
    if (finding.standing != Standing::passed)
      text += fmt::format("{}: {}\n", finding.name, printable(finding.headline()));
  }
  return text + verdict_line(all) + ".\n";
}

std::string timing_name(const BenchResult& bench, const CaseId& id) {
  return fmt::format("{}/lights:{}/meshes:{}{}", id.name(),
                     bench.scene.point_lights + bench.scene.spot_lights, bench.scene.meshes,
                     bench.record_only ? "/record_only" : "");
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
