#include "report/sections/engine_report.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/sections/age_report.hpp"
#include "report/sections/check_coverage.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/soak_report.hpp"
#include "report/table.hpp"

namespace shadowbench {
namespace {

std::string in_engine(const EngineInfo& engine) {
  return printable(fmt::format("in {} ({})", engine.title(), engine.driver));
}

std::string frames_named(const std::vector<std::uint32_t>& frames) {
  constexpr std::size_t MAX_NAMED = 12;
  if (frames.size() > MAX_NAMED)
    return fmt::format("{} frames from {} to {}", frames.size(), frames.front(), frames.back());
  return fmt::format("frame{} {}", frames.size() == 1 ? "" : "s", fmt::join(frames, ", "));
}

std::string shown_steps_line(std::uint64_t steps, std::uint64_t untested) {
  return fmt::format("tested: {} of the {} that changed a map changed the engine's shadows too\n",
                     count_figure(static_cast<double>(steps - untested)), counted(steps, "step"));
}

struct EngineTotals {
  /// Scenarios, by the word that starts their line.
  std::map<std::string_view, std::uint64_t> scenarios;
  std::map<std::string, std::uint64_t> edits;
  std::uint64_t steps = 0;
  std::uint64_t untested_steps = 0;
  std::uint64_t now_passing = 0;
  AgeSummary ages;

  void add(const ScenarioResult& entry) {
    for (const auto& [kind, count] : entry.edits) edits[kind] += count;
    steps += entry.engine->steps;
    untested_steps += entry.engine->untested_frames.size();
    now_passing += entry.engine->now_passing.size();
    ages += entry.ages.value_or(AgeSummary());
  }
};

std::string_view engine_standing(std::span<const ScenarioResult> entries) {
  if (!entries.front().engine->lacks.empty()) return "skipped";
  if (!std::ranges::all_of(entries, &ScenarioResult::passed)) return "FAIL";
  if (std::ranges::none_of(entries, &ScenarioResult::tested)) return "untested";
  const auto has_known = [](const ScenarioResult& entry) { return !entry.engine->known_failures.empty(); };
  return std::ranges::any_of(entries, has_known) ? "known" : "ok";
}

}  // namespace

std::vector<std::string> engine_remarks(const ScenarioResult& entry) {
  std::vector<std::string> lines;
  if (!entry.engine) return lines;
  if (entry.tested() && !entry.engine->untested_frames.empty()) {
    lines.push_back(fmt::format("untested on {}: a map changed, and no shadow in the engine did",
                                frames_named(entry.engine->untested_frames)));
  }
  std::map<std::string, std::vector<std::uint32_t>> known;
  for (const KnownFailure& failure : entry.engine->known_failures)
    known[failure.reason].push_back(failure.frame);
  for (const auto& [reason, frames] : known)
    lines.push_back(
        fmt::format("known failure on {}{}{}", frames_named(frames), reason.empty() ? "" : ": ", reason));
  if (!entry.engine->now_passing.empty()) {
    lines.push_back(fmt::format("now passes on {}: take it off the known failures",
                                frames_named(entry.engine->now_passing)));
  }
  return lines;
}

std::string engine_scenario_text(std::span<const ScenarioResult> entries) {
  const ScenarioResult& first = entries.front();
  const std::string_view standing = engine_standing(entries);
  std::string text = standing == "skipped"
                         ? printable(fmt::format("skipped  {}: {}", first.name, first.untested)) + "\n"
                     : standing == "known" ? fmt::format("known {}\n", printable(first.name))
                                           : scenario_text(entries, false);
  for (const ScenarioResult& entry : entries) {
    for (const auto& lines : {entry.skipped, engine_remarks(entry)}) {
      for (const std::string& line : lines) text += fmt::format("      {}\n", printable(line));
    }
  }
  return text;
}

std::string engine_check_summary(const CheckResult& result) {
  EngineTotals totals;
  const std::vector<std::span<const ScenarioResult>> scenarios = entries_by_scenario(result);
  for (const std::span<const ScenarioResult> entries : scenarios)
    ++totals.scenarios[engine_standing(entries)];
  for (const ScenarioResult& entry : result.scenarios) totals.add(entry);

  std::string text = "\n" + shown_steps_line(totals.steps, totals.untested_steps);
  text += fmt::format("edits that changed a shadow: {}\n", edit_kinds_text(totals.edits));
  if (totals.ages.allowed > 0) text += ages_text(totals.ages) + "\n";
  if (totals.now_passing > 0)
    text += fmt::format("no longer failing: {}\n", counted(totals.now_passing, "known failure"));
  const std::string all = counted(scenarios.size(), "scenario");
  if (totals.scenarios["FAIL"] > 0) {
    text += fmt::format("{} of {} FAILED", totals.scenarios["FAIL"], all);
  } else {
    text += result.tested() ? fmt::format("{} of {} passed", totals.scenarios["ok"], all)
                            : "Nothing was tested by " + all;
  }
  std::vector<std::string> others;
  for (const std::string_view standing : {"known", "untested", "skipped"}) {
    if (const std::uint64_t count = totals.scenarios[standing]; count > 0)
      others.push_back(fmt::format("{} {}", count, standing == "known" ? "with known failures" : standing));
  }
  if (!others.empty()) text += fmt::format(" ({})", fmt::join(others, ", "));
  if (result.shard) text += fmt::format(" in shard {}/{}", result.shard->index, result.shard->count);
  return fmt::format("{} {}\n", text, in_engine(*result.engine));
}

std::string engine_soak_text(const SoakResult& result) {
  std::string text = fmt::format("seed {}: {} in {}, {} s, {}\n", result.seed,
                                 counted(result.frames, "frame"), counted(result.episodes, "episode"),
                                 figure(result.seconds), in_engine(result.engine->info));
  text += shown_steps_line(result.engine->steps, result.engine->untested_steps);
  text += fmt::format("edits that changed a shadow: {}\n", edit_kinds_text(result.edits));
  if (result.failure) return text + soak_failure_text(*result.failure);
  return text + (result.untested.empty() ? "ok    no stale shadow\n"
                                         : fmt::format("untested  {}\n", result.untested));
}

Table engine_draws_table(const EngineBenchResult& result) {
  Table table{{"workload", "cache", "shadow draws per frame", "frames"}, 2};
  for (const ShadowDrawCount& row : result.counts)
    table.rows.push_back({row.workload, row.cache, count_figure(row.draws), count_figure(row.frames)});
  return table;
}

Account engine_bench_account(const EngineBenchResult& result) {
  Account account{.suite = "bench",
                  .environment = result.environment,
                  .summary = "A count of shadow draws " + in_engine(result.engine)};
  account.passages.push_back({"Means over the frames after the warm-up.", engine_draws_table(result)});
  for (const std::string& sentence : result.unmeasured) account.passages.push_back({sentence});
  return account;
}

Account adapter_selftest_account(const AdapterSelftestResult& result) {
  Table table{{"check", "result"}, 2};
  for (const AdapterCheck& check : result.checks)
    table.rows.push_back({check.name, !check.problem.empty()   ? "FAILED: " + check.problem
                                      : !check.skipped.empty() ? "skipped: " + check.skipped
                                                               : "ok"});
  Account account{.suite = "selftest",
                  .environment = result.environment,
                  .summary = "A self-test of the adapter " + in_engine(result.engine)};
  account.outcome = fmt::format("The adapter for {} is {}.", result.engine.title(),
                                result.passed() ? "sound" : "not sound");
  account.passages.push_back({account.outcome, std::move(table)});
  return account;
}

std::string engine_bench_text(const EngineBenchResult& result) {
  const Table table = engine_draws_table(result);
  std::string text = fmt::format("Counted {}\n\n{}\n", in_engine(result.engine), terminal_table(table));
  for (const std::string& sentence : result.unmeasured) text += sentence + "\n";
  for (const std::string& problem : result.problems) text += fmt::format("FAIL  {}\n", problem);
  return text;
}

std::string adapter_selftest_text(const AdapterSelftestResult& result) {
  std::string text;
  for (const AdapterCheck& check : result.checks) {
    text += !check.problem.empty()   ? fmt::format("FAIL  {}: {}\n", check.name, check.problem)
            : !check.skipped.empty() ? fmt::format("skipped  {}: {}\n", check.name, check.skipped)
                                     : fmt::format("ok    {}\n", check.name);
  }
  return fmt::format("{}\nThe adapter is {} {}\n", text, result.passed() ? "sound" : "NOT sound",
                     in_engine(result.engine));
}

}  // namespace shadowbench
