// `check --engine`.
#pragma once

#include <memory>
#include <span>

#include "check/check.hpp"
#include "engine/commands/known_failures.hpp"
#include "engine/playing/engine.hpp"

namespace shadowbench {

struct EngineCheckOptions {
  /// Without its policies, recorders, fault and goldens. Its `flags` name the engine.
  CheckOptions check;
  ExpectedFailures known;
};

/// One entry per scenario, and another after it if it was stirred. An adapter's error fails its entry alone,
/// unless it keeps failing.
CheckResult check_in_engine(Engine& engine, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            const EngineCheckOptions& options);

}  // namespace shadowbench
