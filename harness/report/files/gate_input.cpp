#include <algorithm>

#include <fmt/format.h>
#include <shadow_cache/policy.hpp>

#include "io/names.hpp"
#include "io/text.hpp"
#include "report/files/json_input.hpp"
#include "report/files/result_schema.hpp"
#include "report/gate_report.hpp"
#include "results/recorder_kind.hpp"

namespace shadowbench {
namespace {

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

GateResult read_gate(const JsonValue& result) {
  GateResult gate{read_environment(result), result.at("against").text(), read_amount(result.at("seconds"))};
  for (const JsonValue& entry : result.at("cases").items()) {
    GateCase gated{.id = read_case_id(entry),
                   .verdict = static_cast<Verdict>(entry.at("verdict").word(VERDICT_NAMES)),
                   .note = text_or_empty(entry, "note")};
    if (present(entry, "ratio")) {
      gated.times = {read_amount(entry.at("ratio")),
                     number_if_present(entry, "low"),
                     number_if_present(entry, "high"),
                     read_amount(entry.at("limit")),
                     read_amount(entry.at("this_us")),
                     read_amount(entry.at("other_us")),
                     entry.at("pairs").integer<std::uint32_t>()};
    }
    if (const auto budgets = present(entry, "budgets")) {
      for (const JsonValue& use : budgets->members()) {
        gated.budgets.push_back({use.key(), read_amount(use.at("value")), read_amount(use.at("limit"))});
      }
    }
    gate.cases.push_back(std::move(gated));
  }
  return gate;
}

// People edit baselines, so unlike a result, one with a misspelt or missing key is refused.
Baseline read_baseline(const std::filesystem::path& file) {
  constexpr std::uint64_t MAX_BASELINE_BYTES = 4U << 20U;
  constexpr std::size_t MAX_BUDGETS = 4096;
  const JsonDocument document = JsonDocument::read(file, MAX_BASELINE_BYTES);
  const JsonValue root = document.root();
  root.format_version("schema", RESULT_SCHEMA);
  if (!root.find("budgets")) root.fail("not a baseline: it has no \"budgets\"; `gate --save` writes one");
  root.allow_keys({"schema", "version", "build_type", "cpu", "validation", "device", "scene_flags",
                   "scene_file", "frames", "budgets"});

  Baseline baseline{.scene_flags = read_texts(root.at("scene_flags")),
                    .frames = root.at("frames").integer<std::uint32_t>(1, 1'000'000),
                    .scene_file = text_or_empty(root, "scene_file"),
                    .file = file.string()};
  if (present(root, "device")) baseline.timed_on = read_environment(root);
  for (const JsonValue& entry : root.at("budgets").items(MAX_BUDGETS)) {
    entry.allow_keys({"workload", "cache", "recorder", "fingerprint", "draws", "faces", "texels", "commands",
                      "least_speedup"});
    for (const std::string_view counter : COUNTER_NAMES) read_amount(entry.at(counter));
    BaselineCase saved{read_case_id(entry), entry.at("fingerprint").text(), read_counters(entry),
                       number_if_present(entry, "least_speedup")};
    if (!names_plugin(saved.id.cache))
      saved.id.cache = read_known_name(entry.at("cache"), shadow_cache::POLICY_NAMES);
    saved.id.recorder = read_known_name(entry.at("recorder"), RECORDER_NAMES);
    if (saved.least_speedup && !baseline.timed_on)
      entry.fail("a speed-up needs the \"device\" that it was saved on");
    if (std::any_of(baseline.cases.begin(), baseline.cases.end(),
                    [&saved](const BaselineCase& earlier) { return earlier.id == saved.id; })) {
      entry.fail("this case has a budget already");
    }
    baseline.cases.push_back(std::move(saved));
  }
  return baseline;
}

}  // namespace shadowbench
