// The lights and the view of an imported model: its own, completed from its shape.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/importing/model_sweep.hpp"
#include "scene/importing/posed_surfaces.hpp"
#include "scene/importing/viewpoints.hpp"
#include "scene/script.hpp"

namespace shadowbench {

struct ModelStage {
  /// Their names need not be unique. The file's own have a `position_node`.
  std::vector<LightEntry> lights;
  Camera camera;
  std::optional<std::uint32_t> camera_node;
};

/// Sets the model's exposure, and adds to its notes what it assumes. A model without lights gets some if
/// `needs_lights`. `place` starts the InputError.
ModelStage stage_model(ImportedModel& imported, bool needs_lights, const std::string& place);

/// The file's lights, each with a range.
std::vector<LightEntry> lights_from_file(const ImportedModel& imported, const ModelSweep& sweep,
                                         std::vector<std::string>& notes);

/// Two point lights and a spot about the model's bounds.
std::vector<LightEntry> lights_from_bounds(const ModelSweep& sweep);

/// Those of lights_from_bounds() that see the contents, and more inside for what they miss.
std::vector<LightEntry> lights_among_contents(const ModelSweep& sweep, Viewpoints& viewpoints,
                                              std::vector<std::string>& notes);

/// What intensities must be divided by for the camera's picture of the first frame to be neither white nor
/// black. Nothing if the camera sees no lit surface.
std::optional<double> exposure_in_view(const std::vector<LightEntry>& lights, const Camera& camera,
                                       const PosedSurfaces& surfaces);

/// The same, guessed from each light's distance to the model's middle. It is never below 1.
double exposure_from_bounds(const std::vector<LightEntry>& lights, const ModelSweep& sweep);

}  // namespace shadowbench
