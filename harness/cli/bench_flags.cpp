#include "cli/bench_flags.hpp"

#include <algorithm>
#include <cerrno>

#include <fmt/format.h>

#include "check/audits/lateness.hpp"
#include "cli/check_flags.hpp"
#include "cli/common_flags.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

std::string bench_case_command(const CaseId& id, const Scenario& scenario, const Arguments& arguments) {
  std::vector<Flag> repeated = joined_flags({scene_flags(), {blind_flag()}, device_flags()});
  std::erase_if(repeated,
                [](const Flag& flag) { return flag.name == "movers" || flag.name == "moving-lights"; });
  std::string scene = scenario.file.empty() ? "" : " " + shell_word(("." / scenario.file).string());
  if (const auto motion = scenario.file.empty() ? scenario.generated : held_motion(scenario))
    scene += fmt::format(" --movers {} --moving-lights {}", motion->movers, motion->moving_lights);
  // The workload that `run` adds has these without their being given.
  if (const auto& made = scenario.generated; made && scenario.file.empty() && made->camera_speed > 0) {
    std::erase_if(repeated,
                  [](const Flag& flag) { return flag.name == "suns" || flag.name == "camera-speed"; });
    scene += fmt::format(" --suns {} --camera-speed {}", made->suns, made->camera_speed);
  }
  return fmt::format("{} bench{} --cache {} --recorder {}{}", shell_word(program_invocation_name), scene,
                     shell_word(id.cache), id.recorder, flags_to_repeat(arguments, repeated));
}

/// Where no age is allowed, only the cases that ended stale are played again, to say what became of them.
void add_ages(Graphics& graphics, const Workload& workload, const BenchOptions& options,
              BenchResult& result) {
  const bool allows_age = workload.scenario->budget.max_age > 0;
  std::vector<Contender> contenders;
  std::vector<CaseResult*> rows;
  for (const CaseSpec& spec : options.cases) {
    const auto row = std::ranges::find(result.cases, case_id(workload.name, spec), &CaseResult::id);
    if (row == result.cases.end() || row->id.is_uncached() || (!allows_age && row->stale_texels == 0))
      continue;
    contenders.push_back({spec.policy, spec.recorder});
    rows.push_back(&*row);
  }
  if (rows.empty()) return;
  if (options.progress) options.progress(1, "measuring ages in " + workload.name);
  const std::vector<AgeSurvey> surveys =
      survey_ages(graphics, workload.scenario, contenders, options.frames.value_or(0));
  for (std::size_t index = 0; index < rows.size(); ++index) {
    CaseResult& row = *rows[index];
    if (allows_age) row.ages = surveys[index].ages;
    row.staleness = surveys[index].failure;
    if (!row.staleness.empty() && row.stale_texels == 0)
      row.stale_texels = std::max<std::uint64_t>(surveys[index].failing_texels, 1);
  }
}

}  // namespace

std::vector<CaseSpec> selected_cases(const Arguments& arguments) {
  std::vector<PolicySource> policies = selected_policies(arguments, TIMED_POLICIES);
  if (const PlantedFault* fault = selected_fault(arguments)) {
    for (PolicySource& policy : policies) policy = fault->wrap(policy);
  }
  return all_cases(policies, selected_recorders(arguments, TIMED_RECORDERS));
}

std::vector<Flag> bench_flags() {
  return {cache_flag(TIMED_POLICIES),
          recorder_flag(TIMED_RECORDERS),
          {"record-only", "", "record frames without submitting them, for many quick CPU samples"},
          {"seconds", "S", "how long to sample each workload, unless --frames is given (default 2)"},
          {"warm-up", "N", "untimed frames at the start, in which caches settle (default 4)"},
          {"bare-loop", "", "also time a bare loop of as many draw calls as none with direct makes"},
          blind_flag()};
}

BenchOptions bench_options(const Arguments& arguments, ProgressLine& line) {
  BenchOptions options;
  options.cases = selected_cases(arguments);
  options.execution = arguments.has("record-only") ? Execution::record_only : Execution::submit;
  options.frames = load_options(arguments).frames;
  options.seconds = arguments.number("seconds", 0.001, 86'400).value_or(options.seconds);
  options.warm_up = arguments.whole_number("warm-up", 1, 100'000).value_or(options.warm_up);
  options.bare_loop = arguments.has("bare-loop");
  options.progress = [&line](double done, std::string_view activity) { line.show(done, activity); };
  return options;
}

BenchResult bench_with_commands(Graphics& graphics, std::span<const Workload> workloads,
                                const BenchOptions& options, const Arguments& arguments) {
  BenchResult result = run_bench(graphics, workloads, options);
  for (const Workload& workload : workloads) {
    if (!result.record_only) add_ages(graphics, workload, options, result);
  }
  const auto command = [&](const CaseId& id) {
    const Scenario& scenario = *std::ranges::find(workloads, id.workload, &Workload::name)->scenario;
    std::string text = bench_case_command(id, scenario, arguments);
    if (const SweepPoint* point = result.point_of(id)) {
      std::string flag = " --" + result.sweep->key + " ";
      std::ranges::replace(flag, '_', '-');
      if (text.find(flag) == std::string::npos) text += flag + point->value;
    }
    return text;
  };
  for (FailedCase& failed : result.errors) failed.reproduce = command(failed.id);
  for (CaseResult& row : result.cases) {
    if (row.stale_texels.value_or(0) > 0) row.reproduce = command(row.id);
  }
  return result;
}

std::vector<Workload> generated_workloads(const Arguments& arguments) {
  const GenerateOptions scene = generate_options(arguments);
  if (arguments.has("movers") || arguments.has("moving-lights") || arguments.has("churn") ||
      arguments.has("deforming"))
    return {workload_of(generate_scenario(scene, load_options(arguments)))};
  return standard_workloads(scene, load_options(arguments));
}

}  // namespace shadowbench
