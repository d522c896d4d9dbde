#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/bench_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/given_words.hpp"
#include "cli/shipped_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "measure/baseline.hpp"
#include "measure/case_filter.hpp"
#include "measure/exchange.hpp"
#include "measure/paired_gate.hpp"
#include "report/gate_report.hpp"

namespace shadowbench {
namespace {

Words scene_words(const Arguments& arguments) {
  return given_words_and_operands(arguments, scene_flags());
}

std::vector<Workload> gated_workloads(const Arguments& arguments) {
  if (arguments.operands(0, 1).empty()) return generated_workloads(arguments);
  return {workload_of(selected_scenario(arguments))};
}

void refuse_flags(const Arguments& arguments, std::initializer_list<std::string_view> flags,
                  std::string_view mode) {
  for (const std::string_view flag : flags) {
    if (arguments.has(flag)) throw InputError(fmt::format("--{} does not go with --{}", flag, mode));
  }
}

Outcome report_gate(const Arguments& arguments, const GateResult& result) {
  print_text(arguments, gate_text(result));
  write_json_result(arguments, gate_json(result));
  if (is_failure(result.verdict())) return Outcome::regressed;
  return result.verdict() == Verdict::pass ? Outcome::passed : Outcome::undecided;
}

Outcome serve(const Arguments& arguments) {
  // Any caller speaks version 1, the only one so far.
  static_cast<void>(arguments.whole_number("serve", 1, UINT32_MAX));
  std::FILE* answers = claim_standard_output();
  const std::vector<Workload> workloads = gated_workloads(arguments);
  const std::vector<CaseSpec> cases = selected_cases(arguments);
  Graphics graphics(device_options(arguments));
  serve_gate(graphics, workloads, cases, arguments.has("submit") ? Execution::submit : Execution::record_only,
             answers);
  return Outcome::passed;
}

/// Such as "5" or "7.5%", as a fraction.
double percentage(const std::string& flag, std::string text) {
  if (text.ends_with('%')) text.pop_back();
  const std::array flags = {Flag{flag, "PERCENT", ""}};
  return *Arguments(flags, Words{"--" + flag, text}).number(flag, 0, 10'000) / 100;
}

PairedOptions paired_options(const Arguments& arguments, double default_seconds, ProgressLine& line) {
  PairedOptions options;
  options.filters = arguments.list("filter");
  for (const std::string& budget : arguments.texts("budget")) {
    const std::size_t equals = budget.rfind('=');
    if (equals == std::string::npos) {
      options.budget = percentage("budget", budget);
    } else {
      options.case_budgets.push_back(
          {budget.substr(0, equals), percentage("budget", budget.substr(equals + 1))});
    }
  }
  options.floor_us = arguments.number("floor-us", 0, 1e9).value_or(options.floor_us);
  options.time_limit_seconds = arguments.number("time-limit", 0.001, 86'400).value_or(default_seconds);
  if (const auto added = arguments.text("add-work")) options.added_work = percentage("add-work", *added);
  options.progress = [&line](double done, std::string_view activity) { line.show(done, activity); };
  return options;
}

/// A side is a program, and the words that choose its policies and anything else not on this command line.
WorkerFactory side(const Arguments& arguments, const std::string& program, Words words) {
  // Two plug-ins are run by one program, whose name would not say which of them failed.
  const std::string detail = words.empty() ? "" : fmt::format(" {}", fmt::join(words, " "));
  const Words shared = given_words(
      arguments, joined_flags({{recorder_flag(TIMED_RECORDERS), {"submit", "", ""}}, device_flags()}));
  const Words scene = scene_words(arguments);
  words.insert(words.end(), shared.begin(), shared.end());
  words.insert(words.end(), scene.begin(), scene.end());
  return program_workers(program, words, device_options(arguments).timeout_seconds, detail);
}

/// So that a mistake is reported as this command's own, and not as a worker's failure.
void refuse_bad_selection(const Arguments& arguments) {
  gated_workloads(arguments);
  selected_cases(arguments);
}

bool names_policy(const std::string& word) {
  const std::string name = lower_case(std::filesystem::path(word).filename().string());
  return is_library_name(name) || shadow_cache::make_policy(lower_case(word)) != nullptr;
}

/// What this program under --cache is held against.
struct OtherSide {
  std::string program;
  /// Absent if it runs the same policies.
  std::optional<std::string> policy;
  std::string title;
};

OtherSide other_side(const Arguments& arguments) {
  const std::optional<std::string> against = arguments.text("against");
  const std::optional<std::string> policy = arguments.text("against-cache");
  if (!against) return {this_program(), policy, *policy};
  if (names_policy(*against)) {
    if (policy) throw InputError("--against names a policy, so it does not go with --against-cache");
    return {this_program(), against, *against};
  }
  const bool in_this_folder =
      against->find('/') == std::string::npos && std::filesystem::is_regular_file(*against);
  return {in_this_folder ? "./" + *against : *against, policy,
          policy ? *against + " with " + *policy : *against};
}

Outcome compare_sides(const Arguments& arguments) {
  refuse_flags(arguments, {"baseline", "save", "calibrate", "trials", "counters-only"}, "against");
  refuse_bad_selection(arguments);
  const OtherSide other = other_side(arguments);
  const Words policies = given_words(arguments, {cache_flag(TIMED_POLICIES)});
  Words their_policies = policies;
  if (other.policy) {
    if (policies.empty())
      throw InputError("the other side is a policy, so --cache must name the one to hold against it");
    their_policies = {"--cache", *other.policy};
  }
  ProgressLine line;
  PairedOptions options = paired_options(arguments, 60, line);
  options.across_policies = other.policy.has_value();
  options.ours = side(arguments, this_program(), policies);
  options.theirs = side(arguments, other.program, their_policies);
  GateResult result = run_paired_gate(options);
  result.against = other.title;
  line.erase();
  return report_gate(arguments, result);
}

Outcome calibrate(const Arguments& arguments) {
  refuse_flags(arguments, {"baseline", "save", "counters-only"}, "calibrate");
  refuse_bad_selection(arguments);
  ProgressLine line;
  PairedOptions options = paired_options(arguments, 10, line);
  Words words = given_words(arguments, {cache_flag(TIMED_POLICIES)});
  if (options.filters.empty()) {  // One case, since the gate is run many times.
    if (words.empty()) words = {"--cache", "precise"};
    if (!arguments.has("recorder")) words.insert(words.end(), {"--recorder", "indirect"});
    if (const std::vector<Workload> workloads = gated_workloads(arguments); workloads.size() > 1)
      options.filters = {workloads.back().name};
  }
  options.ours = options.theirs = side(arguments, this_program(), words);
  const Calibration calibration =
      calibrate_gate(options, arguments.whole_number("trials", 1, 100'000).value_or(10));
  line.erase();
  print_text(arguments, calibration_text(calibration));
  write_json_result(arguments, calibration_json(calibration));
  return Outcome::passed;
}

BaselineOptions baseline_options(const Arguments& arguments, std::vector<Workload> workloads,
                                 ProgressLine& line) {
  BaselineOptions options{.workloads = std::move(workloads), .cases = selected_cases(arguments)};
  options.wanted = [&arguments, cases = options.cases](const CaseId& id) {
    const auto listed = [&](std::string_view flag, std::string CaseId::* part) {
      return !arguments.has(flag) || std::any_of(cases.begin(), cases.end(), [&](const CaseSpec& spec) {
        return case_id("", spec).*part == id.*part;
      });
    };
    return listed("cache", &CaseId::cache) && listed("recorder", &CaseId::recorder) &&
           passes_filter(id, arguments.list("filter"));
  };
  options.counters_only = arguments.has("counters-only");
  options.progress = [&line](double done, std::string_view activity) { line.show(done, activity); };
  return options;
}

Outcome save_baseline(const Arguments& arguments) {
  constexpr std::uint32_t COUNTED_FRAMES = 64;
  // `--save FILE` is short for `--baseline FILE --save`.
  const bool file_is_operand = !arguments.has("baseline");
  if (file_is_operand && arguments.operands(0, 1).empty()) throw InputError("--save needs --baseline FILE");
  const std::string file = file_is_operand ? arguments.operands(1, 1).front() : *arguments.text("baseline");
  if (file_is_operand && std::filesystem::is_regular_file(file) && std::filesystem::file_size(file) > 0) {
    read_baseline(file);  // A scene that was meant to be timed must not be overwritten.
  }
  const Words flags = given_words(arguments, scene_flags());
  const Arguments scene(scene_flags(), file_is_operand ? flags : scene_words(arguments));

  ProgressLine line;
  const BaselineOptions options = baseline_options(arguments, gated_workloads(scene), line);
  supervise_timed_plugins(arguments);
  Graphics graphics(device_options(arguments));
  Baseline baseline =
      measure_baseline(graphics, options, load_options(scene).frames.value_or(COUNTED_FRAMES));
  baseline.scene_flags = flags;
  if (!scene.operands(0, 1).empty()) {
    baseline.scene_file = proximate(std::filesystem::path(scene.operands(1, 1).front()),
                                    absolute(std::filesystem::path(file)).parent_path())
                              .string();
  }
  line.erase();
  write_file(file, baseline_json(baseline));
  print_text(arguments, fmt::format("Saved the budgets of {} case{} in {}.\n", baseline.cases.size(),
                                    baseline.cases.size() == 1 ? "" : "s", printable(file)));
  write_json_result(arguments, baseline_json(baseline));
  return Outcome::passed;
}

std::vector<Workload> saved_workloads(const Baseline& baseline, const std::filesystem::path& file) {
  Words words = baseline.scene_flags;
  if (!baseline.scene_file.empty())
    words.push_back(("." / file.parent_path() / baseline.scene_file).string());
  try {
    return gated_workloads(Arguments(scene_flags(), words));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: scene_flags{}: {}", printable(file.string()),
                                 baseline.scene_file.empty() ? "" : " and scene_file", error.what()));
  }
}

Outcome hold_to_baseline(const Arguments& arguments) {
  const std::string file = *arguments.text("baseline");
  const Baseline baseline = read_baseline(file);
  if (load_options(arguments).frames.value_or(baseline.frames) != baseline.frames) {
    throw InputError(fmt::format("--frames: {} was saved over {} frames", printable(file), baseline.frames));
  }
  ProgressLine line;
  const BaselineOptions options = baseline_options(
      arguments,
      scene_words(arguments).empty() ? saved_workloads(baseline, file) : gated_workloads(arguments), line);
  supervise_timed_plugins(arguments);
  Graphics graphics(device_options(arguments));
  GateResult result = gate_on_baseline(graphics, baseline, options);
  result.against = file;
  line.erase();
  return report_gate(arguments, result);
}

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
      {"against", "OTHER", "another build of this program, or a policy or plug-in to hold --cache against"},
      {"against-cache", "POLICY",
       "the policy or plug-in that the other build runs, if not the same as --cache"},
      {"baseline", "FILE", "hold the counters and speed-ups to the budgets in FILE"},
      {"save", "", "write the baseline instead"},
      {"counters-only", "", "save or judge a baseline without its speed-ups, which are tied to one device"},
      {"calibrate", "", "measure this machine's false-alarm rate and the smallest slowdown that it detects"},
      {"trials", "N", "gates that --calibrate runs for each amount of added work (default 10)"},
      {"filter", "LIST", "only cases, named like still/precise/indirect, that contain or match a pattern"},
      {"budget", "[CASE=]PERCENT", "the slowdown that passes, for all cases or those matched (default 5)"},
      {"floor-us", "US", "a slowdown of fewer microseconds always passes (default 0.1)"},
      {"time-limit", "SECONDS",
       "how long to sample undecided cases (default 60; 10 a trial with --calibrate)"},
      {"add-work", "PERCENT", "plant a slowdown of this size in this build, to see the gate catch it"},
      {"record-only", "", "record frames without submitting them (the default)"},
      {"submit", "", "execute the timed frames too"},
      {"serve", "VERSION", "be one side of a gate, over standard input and output; --against passes it"},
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
