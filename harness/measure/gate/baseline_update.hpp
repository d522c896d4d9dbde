// Saving some of a baseline's cases again, and keeping the rest.
#pragma once

#include <span>

#include "measure/gate/baseline.hpp"

namespace shadowbench {

/// `stored` with the budgets of the chosen cases measured again, and the others as they were.
/// `stored_workloads` are those of its scene. Throws InputError, before any work, if the new budgets could
/// not stand beside the old: their scene, frames or device differ.
Baseline update_baseline(Graphics& graphics, const Baseline& stored,
                         std::span<const Workload> stored_workloads, const BaselineOptions& options,
                         std::uint32_t frames);

}  // namespace shadowbench
