#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/bench_result.hpp"
#include "scene/load.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// A scene as it is timed.
struct Workload {
  std::string name;
  std::shared_ptr<const Scenario> scenario;
  /// Version 0.1.0 lacks it, and would call it vanished if it were offered like the others.
  bool is_later_addition = false;
};

/// What moves in a generated scene, such as "one_mover".
std::string motion_name(const GenerateOptions& scene);

/// What moves in a held scene, as the flags of a generated one would say it.
std::optional<GenerateOptions> held_motion(const Scenario& scenario);

/// A generated or held scene is named for its motion; a file keeps its own name.
Workload workload_of(std::shared_ptr<const Scenario> scenario);

/// Every mesh, except that each block keeps one still.
std::uint32_t most_movers(const GenerateOptions& scene);

/// still, one_mover, one_moving_light and all_moving on the scene, as far as it has things to move.
std::vector<GenerateOptions> standard_scenes(GenerateOptions scene);
std::vector<Workload> standard_workloads(const GenerateOptions& scene, const LoadOptions& options = {});

/// A tenth of the meshes moving. Nothing where that adds nothing to the standard workloads.
std::optional<Workload> tenth_moving_workload(GenerateOptions scene, const LoadOptions& options = {});

/// A still scene with the camera walking through it, under its suns or else one that is added. Nothing if it
/// moves.
std::optional<Workload> walking_workload(GenerateOptions scene, const LoadOptions& options = {});

/// Whether the scenario ends, and so is timed by playing it again and again.
bool is_replayed(const Scenario& scenario);

/// The frames that one pass of such a scenario times, which are all but frame 0. For any other, 0.
std::uint32_t script_frames(const Scenario& scenario);

SceneSummary summarize_scene(const std::shared_ptr<const Scenario>& played, const WorldState& state);

/// Sixteen hex digits that tell one workload from another. Baselines store them and releases exchange
/// them, so what goes into them may change only with those formats' versions.
std::string scene_fingerprint(const std::shared_ptr<const Scenario>& scenario);

}  // namespace shadowbench
