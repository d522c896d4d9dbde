#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "render/graphics.hpp"
#include "results/bench_result.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// Times the scenario's cookie fills, and its lit pass on the first frame on which the fills have settled.
/// Each gets about `seconds`, and at least six samples after one that is not timed.
ViewTimes time_view(Graphics& graphics, const std::shared_ptr<const Scenario>& scenario, double seconds);

/// Writes the lit view of the first frame in the folder, and gives the file. Empty if there is no camera, or
/// if its picture is past the device's limits.
std::string write_scene_picture(Graphics& graphics, const std::shared_ptr<const Scenario>& scenario,
                                const std::filesystem::path& folder);

}  // namespace shadowbench
