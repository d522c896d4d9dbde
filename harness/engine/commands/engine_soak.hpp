// `soak --engine`.
#pragma once

#include <string_view>
#include <vector>

#include "engine/playing/engine.hpp"
#include "soak/soak.hpp"

namespace shadowbench {

inline constexpr std::uint32_t DEFAULT_ENGINE_SOAK_FRAMES = 1000;

/// The groups of edits that an invented episode can be kept to.
std::vector<std::string_view> edit_group_names();

struct EngineSoakOptions {
  /// Without its policies, recorders and fault. Its `check.flags` name the engine.
  SoakOptions soak;
  /// With none, all.
  std::vector<std::string_view> edit_groups;
};

/// Stops at the first stale shadow or error of the adapter.
SoakResult soak_engine(Engine& engine, const EngineSoakOptions& options);

}  // namespace shadowbench
