#pragma once

#include <filesystem>
#include <vector>

#include "io/json_reader.hpp"
#include "scene/loading/scene_builder.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// Applies a scenario's `steps` to the scene in frame order. Each frame must be below `frames`.
std::vector<Step> compile_steps(const JsonValue& steps, std::uint32_t frames,
                                const std::filesystem::path& folder, SceneBuilder& scene);

/// A frame number below `frames`.
std::uint32_t read_frame_number(const JsonValue& value, std::uint32_t frames);

}  // namespace shadowbench
