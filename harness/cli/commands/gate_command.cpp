#include <algorithm>

#include <fmt/format.h>

#include "check/audits/lateness.hpp"
#include "cli/bench_flags.hpp"
#include "cli/commands/gate_modes.hpp"
#include "cli/common_flags.hpp"
#include "cli/level_flags.hpp"
#include "cli/run_stamp.hpp"
#include "io/errors.hpp"
#include "report/sections/age_report.hpp"
#include "report/sections/gate_report.hpp"

namespace shadowbench {

Words scene_words(const Arguments& arguments) {
  return given_words_and_operands(arguments, scene_flags());
}

std::vector<Workload> gated_workloads(const Arguments& arguments) {
  if (!arguments.operands(0, 1).empty()) return {selected_workload(arguments)};
  std::vector<Workload> workloads = generated_workloads(arguments);
  if (workloads.size() == 1) return workloads;
  if (auto tenth = tenth_moving_workload(generate_options(arguments), load_options(arguments)))
    workloads.push_back(std::move(*tenth));
  return workloads;
}

void refuse_flags(const Arguments& arguments, std::initializer_list<std::string_view> flags,
                  std::string_view mode) {
  for (const std::string_view flag : flags) {
    if (arguments.has(flag)) throw InputError(fmt::format("--{} does not go with --{}", flag, mode));
  }
}

void hold_to_ages(Graphics& graphics, std::span<const Workload> workloads, std::span<const CaseSpec> cases,
                  GateResult& result) {
  for (const Workload& workload : workloads) {
    std::vector<Contender> contenders;
    std::vector<GateCase*> rows;
    for (const CaseSpec& spec : cases) {
      const auto row = std::ranges::find(result.cases, case_id(workload.name, spec), &GateCase::id);
      if (row == result.cases.end() || row->id.is_uncached() || row->verdict > Verdict::slower) continue;
      contenders.push_back({spec.policy, spec.recorder});
      rows.push_back(&*row);
    }
    if (rows.empty() || workload.scenario->budget.max_age == 0) continue;
    const std::vector<AgeSurvey> surveys = survey_ages(graphics, workload.scenario, contenders);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const AgeSurvey& survey = surveys[index];
      std::string& note = rows[index]->note;
      note += (note.empty() ? "" : "; ") + (survey.failure.empty() ? ages_text(survey.ages) : survey.failure);
      if (!survey.failure.empty()) rows[index]->verdict = Verdict::error;
    }
  }
}

Outcome report_gate(const Arguments& arguments, const GateResult& result) {
  print_text(arguments, gate_text(result));
  write_json_result(arguments, stamped(gate_json(result), arguments));
  if (is_failure(result.verdict())) return Outcome::regressed;
  return result.verdict() == Verdict::pass ? Outcome::passed : Outcome::undecided;
}

namespace {

Outcome run_gate_command(const Arguments& arguments) {
  if (arguments.has("submit")) refuse_flags(arguments, {"record-only"}, "submit");
  if (arguments.has("serve")) return serve(arguments);
  if (arguments.has("against") || arguments.has("against-cache")) return compare_sides(arguments);
  if (arguments.has("calibrate")) return calibrate(arguments);
  if (!arguments.has("baseline") && !arguments.has("save")) {
    throw InputError("gate needs --against PROGRAM, --baseline FILE or --calibrate");
  }
  refuse_flags(arguments, {"budget", "floor-us", "time-limit", "add-work", "trials", "submit"}, "baseline");
  return arguments.has("save") ? save_baseline(arguments) : hold_to_baseline(arguments);
}

}  // namespace

Command gate_command() {
  const std::vector<Flag> flags = {
      {"against", "OTHER", "another build, or a policy or plug-in to compare --cache with"},
      {"against-cache", "POLICY", "the policy or plug-in that the other build runs (default: --cache)"},
      {"baseline", "FILE", "hold the counters and speed-ups to the budgets in FILE"},
      {"save", "", "write the selected cases to the baseline instead"},
      {"counters-only", "", "leave out a baseline's speed-ups, which are tied to one device"},
      {"calibrate", "", "measure how often this machine's gate errs, and what it can detect"},
      {"trials", "N", "gates that --calibrate runs for each slowdown (default 10)"},
      {"filter", "LIST", "only the cases that match, named like still/precise/indirect"},
      {"budget", "[CASE=]PERCENT", "the slowdown that passes, in all cases or some (default 5)"},
      {"floor-us", "US", "a slowdown of fewer microseconds always passes (default 0.1)"},
      {"time-limit", "SECONDS",
       "how long to sample undecided cases (default 60; 10 a trial with --calibrate)"},
      {"add-work", "PERCENT", "plant a slowdown in this build, to see the gate catch it"},
      {"record-only", "", "record frames without submitting them (the default)"},
      {"submit", "", "execute the timed frames too"},
      {"serve", "VERSION", "be one side of a gate; --against passes it to the other build"},
      cache_flag(TIMED_POLICIES),
      recorder_flag(TIMED_RECORDERS),
      json_flag()};
  return {.name = "gate",
          .operands = "[SCENE]",
          .summary = "pass or fail a build on performance",
          .example = "shadowbench gate --against ../main/build/shadowbench",
          .flags = joined_flags({flags, scene_flags(), device_flags()}),
          .run = run_gate_command};
}

}  // namespace shadowbench
