#pragma once

#include <vector>

#include "measure/bench.hpp"

namespace shadowbench {

/// Quick record-only timings of the scene, still and moving, at a few counts of meshes and of lights around
/// its own. Of the cases that use `direct`, only `none` is kept, unless there is no other recorder.
std::vector<BenchResult> sweep_scene_sizes(Graphics& graphics, const GenerateOptions& scene,
                                           BenchOptions options);

}  // namespace shadowbench
