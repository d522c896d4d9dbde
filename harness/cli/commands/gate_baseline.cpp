#include <algorithm>

#include <fmt/format.h>

#include "cli/bench_flags.hpp"
#include "cli/commands/gate_modes.hpp"
#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "measure/gate/baseline_cases.hpp"
#include "measure/gate/baseline_update.hpp"
#include "report/sections/gate_report.hpp"

namespace shadowbench {
namespace {

BaselineOptions baseline_options(const Arguments& arguments, std::vector<Workload> workloads,
                                 ProgressLine& line) {
  BaselineOptions options{.workloads = std::move(workloads), .cases = selected_cases(arguments)};
  options.lists_policies = arguments.has("cache");
  options.filters = arguments.list("filter");
  options.counters_only = arguments.has("counters-only");
  options.progress = [&line](double done, std::string_view activity) { line.show(done, activity); };
  return options;
}

/// Where the file really is, if it is a symbolic link.
std::filesystem::path real_folder(const std::filesystem::path& file) {
  return end_of_links(absolute(file)).value_or(absolute(file)).parent_path();
}

/// Any `budget` flags take the place of the saved ones.
std::vector<Workload> saved_workloads(const Baseline& baseline, const Words& budget = {}) {
  Words words;
  if (!baseline.scene_file.empty()) {
    const std::filesystem::path near =
        "." / std::filesystem::path(baseline.file).parent_path() / baseline.scene_file;
    std::error_code ignored;
    words.push_back(exists(near, ignored) ? near : real_folder(baseline.file) / baseline.scene_file);
  }
  try {
    const Arguments saved(scene_flags(), baseline.scene_flags);
    for (const Words& more : {given_words(saved, scene_flags_without_budget()),
                              budget.empty() ? given_words(saved, budget_flags()) : budget})
      words.insert(words.begin(), more.begin(), more.end());
    return gated_workloads(Arguments(scene_flags(), words));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: scene_flags{}: {}", printable(baseline.file),
                                 baseline.scene_file.empty() ? "" : " and scene_file", error.what()));
  }
}

/// Nothing if there is no file, or an empty one.
std::optional<Baseline> baseline_to_replace(const std::string& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored) || std::filesystem::is_empty(file))
    return std::nullopt;
  try {
    return read_baseline(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "{}\n--save replaces only a sound baseline; name another file, or delete this one", error.what()));
  }
}

/// A baseline of the scene that the words describe, with no budgets yet.
Baseline baseline_of_scene(const Arguments& scene, const std::string& file) {
  constexpr std::uint32_t COUNTED_FRAMES = 64;
  Baseline baseline{.scene_flags = given_words(scene, scene_flags()),
                    .frames = load_options(scene).frames.value_or(COUNTED_FRAMES)};
  for (const std::string& operand : scene.operands(0, 1))
    baseline.scene_file = std::filesystem::proximate(operand, real_folder(file)).string();
  return baseline;
}

std::string saved_text(const Baseline& saved, const std::optional<Baseline>& before, std::size_t measured,
                       const std::string& file) {
  std::string text;
  if (before) {
    std::vector<CaseId> cases(saved.cases.size());
    std::ranges::transform(saved.cases, cases.begin(), &BaselineCase::id);
    for (const BaselineCase& gone : other_budgets(*before, cases))
      text += fmt::format("Dropped the budget of {}, which was not measured.\n", printable(gone.id.name()));
    if (before->timed_on && !saved.timed_on) text += "Dropped the speed-ups, as --counters-only asks.\n";
  }
  return text + fmt::format("Saved the budgets of {} case{} in {}{}.\n", measured, measured == 1 ? "" : "s",
                            printable(file),
                            saved.cases.size() > measured
                                ? fmt::format(", and kept {}", saved.cases.size() - measured)
                                : "");
}

}  // namespace

Outcome save_baseline(const Arguments& arguments) {
  // `--save FILE` is short for `--baseline FILE --save`.
  const bool file_is_operand = !arguments.has("baseline");
  if (file_is_operand && arguments.operands(0, 1).empty()) throw InputError("--save needs --baseline FILE");
  const std::string file = file_is_operand ? arguments.operands(1, 1).front() : *arguments.text("baseline");
  const Words words = file_is_operand ? given_words(arguments, scene_flags()) : scene_words(arguments);
  const Arguments scene(scene_flags(), words);

  supervise_timed_plugins(arguments);
  const FolderLock lock(real_folder(file));
  std::optional<Baseline> before = baseline_to_replace(file);
  const bool keeps_scene = before && words.empty();
  Baseline baseline = keeps_scene ? *before : baseline_of_scene(scene, file);
  ProgressLine line;
  const BaselineOptions options =
      baseline_options(arguments, keeps_scene ? saved_workloads(*before) : gated_workloads(scene), line);
  refuse_unmatched_filters(options, {});
  const std::vector<CaseId> cases = chosen_cases(options);
  const bool selects = arguments.has("filter") || arguments.has("cache") || arguments.has("recorder");
  if (before && selects) before = with_names_of_workloads(*before, options.workloads);

  Graphics graphics(device_options(arguments));
  if (before && selects && !other_budgets(*before, cases).empty()) {
    baseline = update_baseline(graphics, *before, saved_workloads(*before), options, baseline.frames);
  } else {
    Baseline measured = measure_baseline(graphics, options, baseline.frames);
    baseline.cases = std::move(measured.cases);
    baseline.timed_on = std::move(measured.timed_on);
  }
  line.erase();
  write_file(file, baseline_json(baseline));
  print_text(arguments, saved_text(baseline, before, cases.size(), file));
  write_json_result(arguments, baseline_json(baseline));
  return Outcome::passed;
}

Outcome hold_to_baseline(const Arguments& arguments) {
  const std::string file = *arguments.text("baseline");
  const Baseline baseline = read_baseline(file);
  if (load_options(arguments).frames.value_or(baseline.frames) != baseline.frames) {
    throw InputError(fmt::format("--frames: {} was saved over {} frames", printable(file), baseline.frames));
  }
  ProgressLine line;
  const BaselineOptions options =
      baseline_options(arguments,
                       given_words_and_operands(arguments, scene_flags_without_budget()).empty()
                           ? saved_workloads(baseline, given_words(arguments, budget_flags()))
                           : gated_workloads(arguments),
                       line);
  supervise_timed_plugins(arguments);
  Graphics graphics(device_options(arguments));
  GateResult result = gate_on_baseline(graphics, baseline, options);
  hold_to_ages(graphics, options.workloads, options.cases, result);
  result.against = file;
  line.erase();
  return report_gate(arguments, result);
}

}  // namespace shadowbench
