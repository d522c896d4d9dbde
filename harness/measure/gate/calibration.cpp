#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "measure/gate/paired_gate.hpp"

namespace shadowbench {
namespace {

void count_trial(const GateResult& result, CalibrationLevel& level, Calibration& calibration) {
  calibration.environment = result.environment;
  calibration.cases.clear();
  for (const GateCase& gated : result.cases) {
    if (gated.verdict == Verdict::error) throw PolicyError(gated.id.name() + ": " + gated.note);
    calibration.cases.push_back(gated.id.name());
  }
  const Verdict verdict = result.verdict();
  ++(verdict == Verdict::pass ? level.passed : verdict == Verdict::slower ? level.slower : level.undecided);
  level.seconds += result.seconds;
}

}  // namespace

Calibration calibrate_gate(const PairedOptions& options, std::uint32_t trials) {
  Calibration calibration{.budget = options.budget};
  // Gives whether the added work was missed in at most one of every twenty trials.
  const auto try_level = [&](double added_work, bool give_up_early) {
    PairedOptions trial = options;
    trial.added_work = added_work;
    trial.progress = nullptr;
    CalibrationLevel level{added_work};
    const auto missed_too_often = [&] { return level.trials() - level.slower > trials / 20; };
    while (level.trials() < trials && !(give_up_early && missed_too_often())) {
      if (options.progress)
        options.progress(double{1} * level.trials() / trials, fmt::format("adding {:g}%", 100 * added_work));
      count_trial(run_paired_gate(trial), level, calibration);
    }
    calibration.levels.push_back(level);
    if (added_work == 0 || missed_too_often()) return false;
    calibration.smallest_detected = added_work;
    return true;
  };

  try_level(0, false);
  if (options.added_work > 0) {
    try_level(options.added_work, false);
  } else if (const double unit = std::max(options.budget, 0.01); try_level(2 * unit, true)) {
    if (try_level(1.5 * unit, true)) try_level(1.2 * unit, true);
  } else {
    for (const double budgets : {3.0, 5.0, 10.0, 20.0}) {
      if (try_level(budgets * unit, true)) break;
    }
  }
  return calibration;
}

}  // namespace shadowbench
