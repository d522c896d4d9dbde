#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "measure/environment.hpp"
#include "measure/timed_case.hpp"
#include "measure/workload.hpp"
#include "results/bench_result.hpp"

namespace shadowbench {

/// `done` runs from 0 to 1.
using MeasureProgress = std::function<void(double done, std::string_view activity)>;

struct BenchOptions {
  std::vector<CaseSpec> cases;
  Execution execution = Execution::submit;
  /// Timed frames of each case. Without it, as many as fit in `seconds`, but never only a handful.
  /// Either way, a script is played in whole passes.
  std::optional<std::uint32_t> frames;
  /// For each workload.
  double seconds = 2;
  /// Unless `frames` is given, a script's first pass is cut short after this or `seconds`, whichever is
  /// longer, and no second is begun that would end later.
  double most_script_seconds = 60;
  /// Untimed frames at the start, in which caches fill and settle. Scripts have only frame 0 for that.
  std::uint32_t warm_up = 4;
  bool bare_loop = false;
  MeasureProgress progress;
  /// If the workloads are a sweep's: one point for each, whose scene and floor the result fills in.
  std::optional<Sweep> sweep;
};

/// Times each workload in turn. Within one, the cases take turns in blocks of frames, and all play the same
/// frames. The counters are means over a fixed run of frames, so they do not depend on the machine's speed.
/// The values of a budget sweep are held against each other, so all their cases take turns together.
/// The scene, floor and bare loop that are reported are the first workload's. A PolicyError ends its own
/// case, and the others go on.
BenchResult run_bench(Graphics& graphics, std::span<const Workload> workloads, const BenchOptions& options);

}  // namespace shadowbench
