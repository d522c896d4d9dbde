#pragma once

#include <memory>

#include "render/graphics.hpp"
#include "results/bench_result.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// Times the scenario's cookie fills, and its lit pass on the first frame on which the fills have settled.
/// Each gets about `seconds`, and at least six samples after one that is not timed.
ViewTimes time_view(Graphics& graphics, const std::shared_ptr<const Scenario>& scenario, double seconds);

}  // namespace shadowbench
