#pragma once

#include <optional>
#include <string>

#include "scene/generate.hpp"
#include "scene/loading/scene_builder.hpp"

namespace shadowbench {

struct GenerateProblem {
  /// The option at fault, as a scenario spells it.
  std::string key;
  std::string cause;
};

std::optional<GenerateProblem> find_generate_problem(const GenerateOptions& options);

/// Fills a new scene. The options must have no problem.
void generate_scene(const GenerateOptions& options, SceneBuilder& scene);

}  // namespace shadowbench
