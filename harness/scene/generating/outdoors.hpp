// A generated scene's camera, and the suns whose cascades follow it.
#pragma once

#include <optional>

#include "scene/generating/generator.hpp"

namespace shadowbench {

/// Looks down on a scene whose ground is `width` wide. Under a sun or with a speed, it stands among the props
/// instead, on a circle about the middle.
Camera generated_camera(const GenerateOptions& options, float width);

void add_camera_and_suns(const GenerateOptions& options, float width, SceneBuilder& scene);

std::optional<GenerateProblem> find_sun_or_camera_problem(const GenerateOptions& options);

}  // namespace shadowbench
