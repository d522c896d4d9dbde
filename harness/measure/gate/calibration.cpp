#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "measure/gate/paired_gate.hpp"

namespace shadowbench {
namespace {

class Calibrator {
 public:
  Calibrator(const PairedOptions& options, std::uint32_t trials) : options_(options), trials_(trials) {}

  Calibration run() {
    calibration_.budget = options_.budget;
    try_level(0, false);
    if (options_.added_work > 0) {
      try_level(options_.added_work, false);
    } else if (const double unit = std::max(options_.budget, 0.01); try_level(2 * unit, true)) {
      if (try_level(1.5 * unit, true)) try_level(1.2 * unit, true);
    } else {
      for (const double budgets : {3.0, 5.0, 10.0, 20.0}) {
        if (try_level(budgets * unit, true)) break;
      }
    }
    return calibration_;
  }

 private:
  /// Gives whether the added work was missed in at most one of every twenty trials.
  bool try_level(double added_work, bool give_up_early) {
    PairedOptions trial = options_;
    trial.added_work = added_work;
    trial.progress = nullptr;
    CalibrationLevel level{added_work};
    const auto missed_too_often = [&] { return level.trials() - level.slower > trials_ / 20; };
    while (level.trials() < trials_ && !(give_up_early && missed_too_often())) {
      if (options_.progress) {
        options_.progress(double{1} * level.trials() / trials_,
                          fmt::format("adding {:g}%", 100 * added_work));
      }
      count(run_paired_gate(trial), level);
    }
    calibration_.levels.push_back(level);
    if (added_work == 0 || missed_too_often()) return false;
    calibration_.smallest_detected = added_work;
    return true;
  }

  void count(const GateResult& result, CalibrationLevel& level) {
    calibration_.environment = result.environment;
    calibration_.cases.clear();
    for (const GateCase& gated : result.cases) {
      if (gated.verdict == Verdict::error) throw PolicyError(gated.id.name() + ": " + gated.note);
      calibration_.cases.push_back(gated.id.name());
    }
    const Verdict verdict = result.verdict();
    ++(verdict == Verdict::pass ? level.passed : verdict == Verdict::slower ? level.slower : level.undecided);
    level.seconds += result.seconds;
  }

  const PairedOptions& options_;
  std::uint32_t trials_;
  Calibration calibration_;
};

}  // namespace

Calibration calibrate_gate(const PairedOptions& options, std::uint32_t trials) {
  return Calibrator(options, trials).run();
}

}  // namespace shadowbench
