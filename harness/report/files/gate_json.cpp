#include "report/files/json_output.hpp"
#include "report/files/result_schema.hpp"
#include "report/gate_report.hpp"

namespace shadowbench {
namespace {

JsonOutput gate_case_object(const GateCase& gated) {
  JsonOutput object = case_heading(gated.id);
  object["name"] = gated.id.name();
  object["verdict"] = verdict_name(gated.verdict);
  if (const auto& times = gated.times) {
    object.update({{"ratio", times->ratio},
                   {"low", value_or_null(times->low)},
                   {"high", value_or_null(times->high)},
                   {"limit", times->limit},
                   {"this_us", times->ours_us},
                   {"other_us", times->theirs_us},
                   {"pairs", times->pairs}});
  }
  for (const BudgetUse& use : gated.budgets) {
    object["budgets"][use.name] = {{"value", plain_number(use.value)}, {"limit", plain_number(use.limit)}};
  }
  object["note"] = gated.note;
  return object;
}

}  // namespace

std::string gate_json(const GateResult& result) {
  JsonOutput object = result_heading(result.environment);
  object.update({{"passed", result.verdict() == Verdict::pass},
                 {"verdict", verdict_name(result.verdict())},
                 {"against", result.against},
                 {"seconds", result.seconds},
                 {"cases", JsonOutput::array()}});
  for (const GateCase& gated : result.cases) object["cases"].push_back(gate_case_object(gated));
  return json_file_text(object);
}

std::string calibration_json(const Calibration& calibration) {
  JsonOutput object = result_heading(calibration.environment);
  object.update({{"calibrated", calibration.cases},
                 {"budget", calibration.budget},
                 {"false_alarm_rate", calibration.false_alarm_rate()},
                 {"smallest_detected", value_or_null(calibration.smallest_detected)}});
  for (const CalibrationLevel& level : calibration.levels) {
    object["levels"].push_back({{"added_work", level.added_work},
                                {"trials", level.trials()},
                                {"pass", level.passed},
                                {"slower", level.slower},
                                {"undecided", level.undecided},
                                {"seconds", level.seconds}});
  }
  return json_file_text(object);
}

std::string baseline_json(const Baseline& baseline) {
  JsonOutput object = {{"schema", RESULT_SCHEMA}};
  if (baseline.timed_on) object = result_heading(*baseline.timed_on);
  object["scene_flags"] = baseline.scene_flags;
  if (!baseline.scene_file.empty()) object["scene_file"] = baseline.scene_file;
  object["frames"] = baseline.frames;
  for (const BaselineCase& saved : baseline.cases) {
    JsonOutput entry = case_heading(saved.id);
    entry["fingerprint"] = saved.fingerprint;
    entry.update(counters_object(saved.counters));
    if (saved.least_speedup) entry["least_speedup"] = *saved.least_speedup;
    object["budgets"].push_back(entry);
  }
  return json_file_text(object);
}

}  // namespace shadowbench
