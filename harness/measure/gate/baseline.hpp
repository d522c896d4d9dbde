// Gating on one build alone: budgets on its counters, and floors under its speed-ups.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "measure/bench.hpp"
#include "results/gate_result.hpp"

namespace shadowbench {

struct BaselineOptions {
  std::vector<Workload> workloads;
  std::vector<CaseSpec> cases;
  /// Whether the user chose the policies, so that a budget for another plug-in has not vanished.
  bool lists_policies = false;
  std::vector<std::string> filters;
  bool counters_only = false;
  MeasureProgress progress;
};

/// Both throw InputError if no case is selected. The new budgets are of a kind to stand `beside` stored ones.
Baseline measure_baseline(Graphics& graphics, const BaselineOptions& options, std::uint32_t frames,
                          const Baseline& beside = {});

/// Speed-ups from another device or build are not judged, and leave their cases undecided. Throws InputError
/// if a workload's scene is not the baseline's, or an item of the filter matches nothing.
GateResult gate_on_baseline(Graphics& graphics, const Baseline& baseline, const BaselineOptions& options);

}  // namespace shadowbench
