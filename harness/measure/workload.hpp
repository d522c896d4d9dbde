#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/load.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// A scene as it is timed.
struct Workload {
  std::string name;
  std::shared_ptr<const Scenario> scenario;
};

/// What moves in a generated scene, such as "one_mover".
std::string motion_name(const GenerateOptions& scene);

/// A generated scene is named for its motion; a file keeps its own name.
Workload workload_of(std::shared_ptr<const Scenario> scenario);

/// still, one_mover, one_moving_light and all_moving on the scene, as far as it has things to move.
std::vector<GenerateOptions> standard_scenes(GenerateOptions scene);
std::vector<Workload> standard_workloads(const GenerateOptions& scene, const LoadOptions& options = {});

/// Whether the scenario ends, and so is timed by playing it again and again.
bool is_replayed(const Scenario& scenario);

/// What results say of their scene, on frame 0.
struct SceneSummary {
  std::string name;
  std::optional<GenerateOptions> generated;
  std::uint32_t meshes = 0;
  std::uint64_t triangles = 0;
  /// The lights that have a map.
  std::uint32_t point_lights = 0;
  std::uint32_t spot_lights = 0;
  std::uint32_t point_size = 0;
  std::uint32_t spot_size = 0;

  bool operator==(const SceneSummary&) const = default;
};

SceneSummary summarize_scene(const Scenario& scenario, const WorldState& state);

/// Sixteen hex digits that tell one workload from another. Baselines store them and releases exchange
/// them, so what goes into them may change only with those formats' versions.
std::string scene_fingerprint(const std::shared_ptr<const Scenario>& scenario);

}  // namespace shadowbench
