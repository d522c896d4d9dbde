// `selftest --engine`.
#pragma once

#include "engine/playing/engine.hpp"
#include "results/engine_result.hpp"

namespace shadowbench {

/// Whether the adapter is sound. A stale shadow is the engine's fault, and fails nothing here.
AdapterSelftestResult test_adapter(Engine& engine);

}  // namespace shadowbench
