#include <algorithm>

#include <fmt/format.h>
#include <shadow_cache/policy.hpp>

#include "io/names.hpp"
#include "io/text.hpp"
#include "report/files/result_keys.hpp"
#include "report/sections/gate_report.hpp"
#include "results/recorder_kind.hpp"

namespace shadowbench {
namespace {

void budget_use_keys(Keys& keys, BudgetUse& use) {
  keys.value("value", use.value, REQUIRED | COUNT);
  keys.value("limit", use.limit, REQUIRED | COUNT);
}

void paired_keys(Keys& keys, PairedTimes& times) {
  keys.value("ratio", times.ratio);
  keys.value("low", times.low);
  keys.value("high", times.high);
  keys.value("limit", times.limit, REQUIRED);
  keys.value("this_us", times.ours_us, REQUIRED);
  keys.value("other_us", times.theirs_us, REQUIRED);
  keys.value("pairs", times.pairs, REQUIRED);
}

void gate_case_keys(Keys& keys, GateCase& gated) {
  case_id_keys(keys, gated.id);
  keys.derived("name", gated.id.name());
  keys.derived("verdict", verdict_name(gated.verdict));
  if (const auto& json = keys.source())
    gated.verdict = static_cast<Verdict>(json->at("verdict").word(VERDICT_NAMES));
  if (PairedTimes* times = keys.group(gated.times, "ratio")) paired_keys(keys, *times);
  keys.object("dearest", gated.dearest, paired_keys, OMITTED_IF_EMPTY);
  keys.labelled("budgets", gated.budgets, &BudgetUse::name, std::identity(), budget_use_keys,
                OMITTED_IF_EMPTY);
  keys.value("note", gated.note);
}

void level_keys(Keys& keys, CalibrationLevel& level) {
  keys.value("added_work", level.added_work);
  keys.derived("trials", level.trials());
  keys.value("pass", level.passed);
  keys.value("slower", level.slower);
  keys.value("undecided", level.undecided);
  keys.value("seconds", level.seconds);
}

void calibration_keys(Keys& keys, Calibration& calibration) {
  environment_keys(keys, calibration.environment);
  keys.value("calibrated", calibration.cases);
  keys.value("budget", calibration.budget);
  keys.derived("false_alarm_rate", calibration.false_alarm_rate());
  keys.value("smallest_detected", calibration.smallest_detected);
  keys.object("levels", calibration.levels, level_keys);
}

void budget_keys(Keys& keys, BaselineCase& saved) {
  case_id_keys(keys, saved.id);
  keys.value("fingerprint", saved.fingerprint, REQUIRED);
  counter_keys(keys, saved.counters, REQUIRED);
  keys.value("least_speedup", saved.least_speedup, OMITTED_IF_EMPTY);
  keys.value("whole_script", saved.whole_script, OMITTED_IF_EMPTY);
}

void baseline_keys(Keys& keys, Baseline& baseline) {
  if (Environment* timed_on = keys.group(baseline.timed_on, "device")) environment_keys(keys, *timed_on);
  keys.value("scene_flags", baseline.scene_flags, REQUIRED);
  keys.value("scene_file", baseline.scene_file, OMITTED_IF_EMPTY);
  keys.value("frames", baseline.frames);
  keys.object("budgets", baseline.cases, budget_keys);
}

/// Refuses any key that `list` does not give for `sample`.
template <class Value>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a list needs a value that it could change.
void allow_listed_keys(const JsonValue& json, Value sample, void (*list)(Keys&, Value&)) {
  JsonOutput unused;
  Keys keys(unused);
  list(keys, sample);
  json.allow_keys(keys.names());
}

/// A name in any capitals is the known one, and one that is nearly so is refused. Any other may be from
/// another release, and is left for the gate to report as vanished.
std::string read_known_name(const JsonValue& value, std::span<const std::string_view> known) {
  std::string name = lower_case(value.text());
  if (std::ranges::count(known, name) > 0) return name;
  if (nearest_word(name, known))
    value.fail(
        fmt::format("unknown {} {}; {}", value.key(), in_quotes(value.text()), suggestion(name, known)));
  return value.text();
}

}  // namespace

void gate_keys(Keys& keys, GateResult& gate) {
  environment_keys(keys, gate.environment);
  keys.derived("passed", gate.verdict() == Verdict::pass);
  keys.derived("verdict", verdict_name(gate.verdict()));
  keys.value("against", gate.against, REQUIRED);
  keys.value("seconds", gate.seconds, REQUIRED);
  keys.object("cases", gate.cases, gate_case_keys, REQUIRED);
}

std::string gate_json(const GateResult& result) {
  return json_of(result, gate_keys);
}

std::string calibration_json(const Calibration& calibration) {
  return json_of(calibration, calibration_keys);
}

std::string baseline_json(const Baseline& baseline) {
  return json_of(baseline, baseline_keys);
}

// People edit baselines, so unlike a result, one with a misspelt or missing key is refused.
Baseline read_baseline(const std::filesystem::path& file) {
  constexpr std::uint64_t MAX_BASELINE_BYTES = 4U << 20U;
  constexpr std::size_t MAX_BUDGETS = 4096;
  const JsonDocument document = JsonDocument::read(file, MAX_BASELINE_BYTES);
  const JsonValue root = document.root();
  root.format_version("schema", RESULT_SCHEMA);
  if (!root.find("budgets")) root.fail("not a baseline: it has no \"budgets\"; `gate --save` writes one");
  allow_listed_keys(root, Baseline{.timed_on = Environment()}, baseline_keys);
  static_cast<void>(root.at("frames").integer(1, 1'000'000));
  const std::vector<JsonValue> entries = root.at("budgets").items(MAX_BUDGETS);
  for (const JsonValue& entry : entries) allow_listed_keys(entry, BaselineCase(), budget_keys);

  Baseline baseline = read_keys(root, baseline_keys);
  baseline.file = file.string();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const JsonValue& entry = entries[index];
    BaselineCase& saved = baseline.cases[index];
    if (!names_plugin(saved.id.cache))
      saved.id.cache = read_known_name(entry.at("cache"), shadow_cache::POLICY_NAMES);
    saved.id.recorder = read_known_name(entry.at("recorder"), RECORDER_NAMES);
    if (saved.least_speedup && !baseline.timed_on)
      entry.fail("a speed-up needs the \"device\" that it was saved on");
    if (std::ranges::count(std::span(baseline.cases).first(index), saved.id, &BaselineCase::id) > 0)
      entry.fail("this case has a budget already");
  }
  return baseline;
}

}  // namespace shadowbench
