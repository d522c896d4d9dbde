// `bench --engine`.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/playing/engine.hpp"
#include "measure/workload.hpp"
#include "plugin/policy_source.hpp"

namespace shadowbench {

struct EngineBenchOptions {
  /// Counted beside the engine.
  std::vector<PolicySource> policies;
  /// Of an endless scene. A scene that ends is played whole, and only frame 0 is left out.
  std::uint32_t warm_up = 4;
  std::uint32_t frames = 12;
};

/// Throws InputError for a workload that needs what the adapter lacks.
EngineBenchResult count_shadow_draws(Engine& engine, std::span<const Workload> workloads,
                                     const EngineBenchOptions& options);

}  // namespace shadowbench
