// The lights and the view of an imported model: its own, completed from its bounds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/script.hpp"

namespace shadowbench {

struct ModelStage {
  /// Their names need not be unique.
  std::vector<LightEntry> lights;
  Camera camera;
  std::optional<std::uint32_t> camera_node;
};

/// Adds to `notes` what it assumes. `place` starts its InputError.
ModelStage stage_model(const ImportedModel& imported, bool needs_lights, const std::string& place,
                       std::vector<std::string>& notes);

}  // namespace shadowbench
