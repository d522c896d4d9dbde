// Playing random episodes against the twin until a map goes stale, and shrinking that episode.
#pragma once

#include <cstdint>
#include <optional>

#include "check/check.hpp"
#include "results/soak_result.hpp"
#include "soak/episodes.hpp"

namespace shadowbench {

struct SoakOptions {
  /// The policies, recorders and fault, where a failure's files go, and how its command is written.
  CheckOptions check;
  /// With one, each episode stirs it. Without, each invents a scene.
  std::shared_ptr<const Scenario> scene;
  std::uint32_t seed = 1;
  soak::EpisodeShape shape;
  /// The soak ends at whichever limit comes first. At least one must be set.
  std::optional<std::uint64_t> frames;
  std::optional<double> seconds;
  double shrink_seconds = 120;
};

/// Stops at the first stale texel or PolicyError. A DeviceError is passed on, with the episode saved.
SoakResult run_soak(Graphics& graphics, const SoakOptions& options);

}  // namespace shadowbench
