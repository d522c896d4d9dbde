#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "engine/playing/engine.hpp"

namespace shadowbench {

/// Writes the pictures of the receivers and, if it shows the fault too, the engine's picture of the scene
/// itself, which comes first.
std::vector<FailureImages> write_fault_pictures(Engine& engine,
                                                const std::shared_ptr<const Scenario>& scenario,
                                                const EngineFault& fault, std::uint32_t frame,
                                                const std::filesystem::path& folder);

}  // namespace shadowbench
