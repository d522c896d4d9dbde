// A scene with steps added after its own frames, as the scenario file that plays them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/json_reader.hpp"
#include "scene/packing.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// Where a loaded scenario came from, so that it can be written again with more steps.
struct SceneSource {
  /// Reads a scenario file again. A model becomes an `import`, and scene flags a `generate`.
  SceneSource(const Scenario& scenario, bool outside_files);

  std::string name;
  std::filesystem::path file;
  JsonDocument document;
  /// As loaded, so with --size.
  std::uint32_t point_size = 0;
  std::uint32_t spot_size = 0;
  /// By name: the lights of frame 0 that have a size of their own, if --size changed any.
  std::map<std::string, std::uint32_t> light_sizes;
  std::optional<Packing> packing;
  Budget budget;
  bool allow_outside_files = false;
};

struct StirredStep {
  std::uint32_t frame = 0;
  /// The step's other members, as JSON text without braces.
  std::string members;
};

struct StirredScene {
  std::shared_ptr<const SceneSource> source;
  /// The scene's own steps are kept up to here. Its expectations and goldens are left out.
  std::uint32_t own_frames = 1;
  /// In frame order, from `own_frames` on.
  std::vector<StirredStep> steps;
  std::uint32_t frames = 1;

  /// Throws InputError if the steps take the scene past a limit.
  [[nodiscard]] std::shared_ptr<const Scenario> load() const;
  /// The file names the model and textures from where it stands, and needs no flags to play the same.
  void save(const std::filesystem::path& file) const;
  void end_after(std::uint32_t frame);
};

/// Plays a scenario, and gives the first frame on which it fails.
using ScenarioTrial = std::function<std::optional<std::uint32_t>(const std::shared_ptr<const Scenario>&)>;

struct ShrinkOutcome {
  std::uint32_t trials = 0;
  /// False if it was stopped with simplifications left to try.
  bool minimal = false;
};

/// Drops steps and frames from a scene that fails on its last frame, for as long as `may_go_on` allows.
ShrinkOutcome shrink(StirredScene& scene, const ScenarioTrial& fails, const std::function<bool()>& may_go_on);

}  // namespace shadowbench
