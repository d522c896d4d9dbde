// Timing a generated scene over the values of its flags.
#pragma once

#include <string>
#include <vector>

#include "measure/bench.hpp"

namespace shadowbench {

/// One workload for each value of a scene flag.
struct SweptWorkloads {
  Sweep sweep;
  std::vector<Workload> workloads;

  /// `scene` has the value already. The workload is named like "movers=10", after any other motion, as in
  /// "one_mover_meshes=800".
  void add(const std::string& value, const GenerateOptions& scene, const LoadOptions& options = {});
};

/// No mover, one, and from a fiftieth of the meshes to all of them.
SweptWorkloads movers_sweep(GenerateOptions scene);

/// Quick timings around the scene: still and moving at a few counts of meshes and of lights, record only, and
/// then `movers_sweep`, whose frames are submitted only on a real GPU. Of the cases that use `direct`, only
/// `none` is kept, unless there is no other recorder.
std::vector<BenchResult> quick_sweeps(Graphics& graphics, const GenerateOptions& scene, BenchOptions options);

}  // namespace shadowbench
