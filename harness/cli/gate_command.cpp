#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/progress_line.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "measure/baseline.hpp"
#include "measure/case_filter.hpp"
#include "measure/exchange.hpp"
#include "measure/paired_gate.hpp"
#include "report/gate_report.hpp"

namespace shadowbench {
namespace {

using Words = std::vector<std::string>;

/// Those of `flags` that were given, as words for another command line.
Words given_words(const Arguments& arguments, const std::vector<Flag>& flags) {
  Words words;
  for (const Flag& flag : flags) {
    if (!arguments.has(flag.name)) continue;
    if (flag.value.empty()) {
      words.push_back("--" + flag.name);
      continue;
    }
    for (const std::string& value : arguments.texts(flag.name))
      words.insert(words.end(), {"--" + flag.name, value});
  }
  return words;
}

Words scene_words(const Arguments& arguments) {
  Words words = given_words(arguments, scene_flags());
  for (const std::string& file : arguments.operands(0, 1))
    words.push_back(file.starts_with('-') ? "./" + file : file);
  return words;
}

bool names_one_workload(const Arguments& arguments) {
  return !arguments.operands(0, 1).empty() || arguments.has("movers") || arguments.has("moving-lights");
}

std::vector<Workload> gated_workloads(const Arguments& arguments) {
  if (names_one_workload(arguments)) return {workload_of(selected_scenario(arguments))};
  return standard_workloads(generate_options(arguments), load_options(arguments));
}

std::vector<CaseSpec> gated_cases(const Arguments& arguments) {
  return all_cases(selected_policies(arguments, TIMED_POLICIES),
                   selected_recorders(arguments, TIMED_RECORDERS));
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
  const std::vector<CaseSpec> cases = gated_cases(arguments);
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
  const Words shared = given_words(
      arguments, joined_flags({{recorder_flag(TIMED_RECORDERS), {"submit", "", ""}}, device_flags()}));
  const Words scene = scene_words(arguments);
  words.insert(words.end(), shared.begin(), shared.end());
  words.insert(words.end(), scene.begin(), scene.end());
  return program_workers(program, words, device_options(arguments).timeout_seconds);
}

std::string this_program() {
  return std::filesystem::read_symlink("/proc/self/exe").string();
}

/// So that a mistake is reported as this command's own, and not as a worker's failure.
void refuse_bad_selection(const Arguments& arguments) {
  gated_workloads(arguments);
  gated_cases(arguments);
}

Outcome compare_sides(const Arguments& arguments) {
  refuse_flags(arguments, {"baseline", "save", "calibrate", "trials", "counters-only"}, "against");
  refuse_bad_selection(arguments);
  const std::string against = *arguments.text("against");
  const Words policies = given_words(arguments, {cache_flag(TIMED_POLICIES)});
  ProgressLine line;
  PairedOptions options = paired_options(arguments, 60, line);
  options.across_policies = against.ends_with(".so") || shadow_cache::make_policy(against) != nullptr;
  if (options.across_policies && policies.empty()) {
    throw InputError("--against names a policy, so --cache must name the one to hold against it");
  }
  const bool in_this_folder =
      against.find('/') == std::string::npos && std::filesystem::is_regular_file(against);
  options.ours = side(arguments, this_program(), policies);
  options.theirs = options.across_policies
                       ? side(arguments, this_program(), {"--cache", against})
                       : side(arguments, in_this_folder ? "./" + against : against, policies);
  GateResult result = run_paired_gate(options);
  result.against = against;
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
    if (!names_one_workload(arguments)) options.filters = {gated_workloads(arguments).back().name};
  }
  options.ours = options.theirs = side(arguments, this_program(), words);
  const Calibration calibration =
      calibrate_gate(options, arguments.whole_number("trials", 1, 100'000).value_or(10));
  line.erase();
  print_text(arguments, calibration_text(calibration));
  write_json_result(arguments, calibration_json(calibration));
  return Outcome::passed;
}

BaselineOptions baseline_options(const Arguments& arguments, const Arguments& scene, ProgressLine& line) {
  BaselineOptions options{.workloads = gated_workloads(scene), .cases = gated_cases(arguments)};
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
  const Words words = file_is_operand ? given_words(arguments, scene_flags()) : scene_words(arguments);
  const Arguments scene(scene_flags(), words);

  ProgressLine line;
  const BaselineOptions options = baseline_options(arguments, scene, line);
  Graphics graphics(device_options(arguments));
  Baseline baseline =
      measure_baseline(graphics, options, load_options(scene).frames.value_or(COUNTED_FRAMES));
  baseline.scene_words = words;
  line.erase();
  write_file(file, baseline_json(baseline));
  print_text(arguments,
             fmt::format("Saved the budgets of {} cases in {}.\n", baseline.cases.size(), printable(file)));
  write_json_result(arguments, baseline_json(baseline));
  return Outcome::passed;
}

Outcome hold_to_baseline(const Arguments& arguments) {
  const std::string file = *arguments.text("baseline");
  const Baseline baseline = read_baseline(file);
  if (load_options(arguments).frames.value_or(baseline.frames) != baseline.frames) {
    throw InputError(fmt::format("--frames: {} was saved over {} frames", printable(file), baseline.frames));
  }
  const Words given = scene_words(arguments);
  ProgressLine line;
  const BaselineOptions options = baseline_options(
      arguments, Arguments(scene_flags(), given.empty() ? baseline.scene_words : given), line);
  Graphics graphics(device_options(arguments));
  GateResult result = gate_on_baseline(graphics, baseline, options);
  result.against = file;
  line.erase();
  return report_gate(arguments, result);
}

Outcome run_gate_command(const Arguments& arguments) {
  if (arguments.has("submit")) refuse_flags(arguments, {"record-only"}, "submit");
  if (arguments.has("serve")) return serve(arguments);
  if (arguments.has("against")) return compare_sides(arguments);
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
