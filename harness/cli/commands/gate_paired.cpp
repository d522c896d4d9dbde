#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/bench_flags.hpp"
#include "cli/commands/gate_modes.hpp"
#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "io/names.hpp"
#include "io/process.hpp"
#include "io/text.hpp"
#include "measure/gate/exchange.hpp"
#include "measure/gate/paired_gate.hpp"
#include "report/sections/gate_report.hpp"

namespace shadowbench {
namespace {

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
  // An allowed age alone changes no timing, and the other build may not know the flag.
  const bool limits_work =
      arguments.has("budget-faces") || arguments.has("budget-draws") ||
      (arguments.has("max-age") && gated_workloads(arguments).front().scenario->budget.defers());
  const Words scene =
      given_words_and_operands(arguments, limits_work ? scene_flags() : scene_flags_without_budget());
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

}  // namespace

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
  const std::vector<Workload> workloads = gated_workloads(arguments);
  if (workloads.front().scenario->budget.max_age > 0) {
    Graphics graphics(device_options(arguments));
    hold_to_ages(graphics, workloads, selected_cases(arguments), result);
  }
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
    if (words.empty()) words = {"--cache", std::string(DEFAULT_POLICY)};
    if (!arguments.has("recorder")) words.insert(words.end(), {"--recorder", "indirect"});
    std::vector<Workload> workloads = gated_workloads(arguments);
    std::erase_if(workloads, [](const Workload& workload) { return workload.is_later_addition; });
    if (workloads.size() > 1) options.filters = {workloads.back().name};
  }
  options.ours = options.theirs = side(arguments, this_program(), words);
  const Calibration calibration =
      calibrate_gate(options, arguments.whole_number("trials", 1, 100'000).value_or(10));
  line.erase();
  print_text(arguments, calibration_text(calibration));
  write_json_result(arguments, calibration_json(calibration));
  return Outcome::passed;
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

}  // namespace shadowbench
