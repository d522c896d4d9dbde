// Deciding whether one build or policy is slower than another, on a noisy machine.
#pragma once

#include <string>
#include <vector>

#include "measure/bench.hpp"
#include "measure/gate/gate_worker.hpp"
#include "results/gate_result.hpp"

namespace shadowbench {

struct CaseBudget {
  std::string pattern;
  double fraction = 0;
};

struct PairedOptions {
  WorkerFactory ours;
  WorkerFactory theirs;
  /// Whether they run another policy, so that cases pair up by workload and recorder alone.
  bool across_policies = false;
  std::vector<std::string> filters;
  /// The slowdown that passes, as a fraction.
  double budget = 0.05;
  /// The last that matches a case replaces `budget` for it.
  std::vector<CaseBudget> case_budgets;
  /// A slowdown of fewer microseconds passes, whatever its fraction.
  double floor_us = 0.1;
  /// No new pair starts after this.
  double time_limit_seconds = 60;
  /// A slowdown to plant in our side, as a fraction.
  double added_work = 0;
  MeasureProgress progress;
};

/// Starts fresh pairs of workers until every case is decided or time is up. Each pair takes short turns
/// in ABBA order and gives one ratio per case; the verdict rests on an interval around the median pair.
/// Code within its budgets is called slower in at most 2.5% of gates, however many cases and pairs there
/// are, and a case past its budget passes in at most 2.5%.
/// Throws InputError if nothing is selected, a pattern matches nothing, or the sides' scenes, builds or
/// devices differ.
GateResult run_paired_gate(const PairedOptions& options);

/// Runs the gate `trials` times with no added work, then with each of a ladder of amounts, or with
/// `options.added_work` alone if that is set. Both sides should be the same.
Calibration calibrate_gate(const PairedOptions& options, std::uint32_t trials);

}  // namespace shadowbench
