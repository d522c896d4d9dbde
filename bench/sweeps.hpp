// What the Google Benchmark programs share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "cli/arguments.hpp"
#include "measure/sweeps.hpp"

namespace shadowbench {

/// Frames in which caches fill and settle before the timing starts.
inline constexpr std::uint32_t SWEEP_WARM_UP_FRAMES = 4;

/// Runs the state's loop, and gives each iteration's time with SetIterationTime.
using SweepBody = std::function<void(benchmark::State&, const Workload&)>;

enum class Motions : std::uint8_t { all, still };

struct BenchmarkScenes {
  /// Those of --sweep, or else of the default movers sweep.
  std::vector<Workload> swept;
  /// Whether --sweep was given, which leaves out the families.
  bool swept_only = false;
};

/// For each standard workload on `yard`: "WORKLOAD/NAME/lights:4/meshes:N" from 200 up to `most_meshes`, and
/// "WORKLOAD/NAME_by_lights/lights:N/meshes:200", each with a complexity fit. Then "WORKLOAD/NAME" for each
/// swept workload, such as "movers=10/NAME".
void register_sweeps(const BenchmarkScenes& scenes, const std::string& name, std::int64_t most_meshes,
                     const SweepBody& body, Motions motions = Motions::all);

/// A program's `main`. `prepare` gets the flags that Google Benchmark does not know, and registers the
/// benchmarks. Gives 1 if a benchmark failed, 2 for bad usage or an empty selection, and 3 for no device.
int run_benchmarks(int argc, char** argv, const std::vector<Flag>& flags,
                   const std::function<void(const Arguments&, const BenchmarkScenes&)>& prepare);

}  // namespace shadowbench
