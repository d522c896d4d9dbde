// Timing a scene over the values of its flags.
#pragma once

#include <string>
#include <vector>

#include "measure/bench.hpp"
#include "stir/level_movers.hpp"

namespace shadowbench {

/// One workload for each value of a scene flag.
struct SweptWorkloads {
  Sweep sweep;
  std::vector<Workload> workloads;

  /// `scene` has the value already. The workload is named like "movers=10", after any other motion, as in
  /// "one_mover_meshes=800".
  void add(const std::string& value, const GenerateOptions& scene, const LoadOptions& options = {});
  /// The same for a file's scene.
  void add(const std::string& value, std::shared_ptr<const Scenario> level);
};

/// No mover, one, and from a fiftieth of the meshes to all of them.
SweptWorkloads movers_sweep(GenerateOptions scene, const LoadOptions& overrides = {});

/// Of the cases that use `direct`, only `none` is kept, unless there is no other recorder.
std::vector<CaseSpec> telling_cases(std::vector<CaseSpec> cases);

/// Quick timings of the telling cases around the scene: still and moving at a few counts of meshes and of
/// lights, record only, and then `movers_sweep`, whose frames are submitted only on a real GPU.
std::vector<BenchResult> quick_sweeps(Graphics& graphics, const GenerateOptions& scene, BenchOptions options,
                                      const LoadOptions& overrides = {});

/// That last sweep alone, for a file's scene and the casters that its lights see. Nothing if they see none.
std::vector<BenchResult> quick_sweeps(Graphics& graphics, const LevelMovers& level,
                                      const BenchOptions& options);

}  // namespace shadowbench
