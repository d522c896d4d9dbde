// Telling a map that is late from one that is never repaired, by playing the scenario again.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "check/twin.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

/// How long a scene is held still, beyond its own still frames, before a map counts as never repaired.
inline constexpr std::uint32_t REPAIR_PATIENCE = 120;

/// For a contender that breaks the allowed age on `frame`. The scene is stopped there, so that a later edit
/// cannot repair a lost update by chance. The verdict is empty if the failure does not come again.
Staleness diagnose(Graphics& graphics, AtlasComparer& comparer,
                   const std::shared_ptr<const Scenario>& scenario, const Contender& contender,
                   std::uint32_t frame, RecorderKind twin_recorder = RecorderKind::direct);

/// The end of a failure's message, such as ": never repaired". For a late map it suggests --max-age. Empty
/// without a verdict.
std::string staleness_text(const Staleness& staleness, std::uint32_t max_age);

struct AgeSurvey {
  AgeSummary ages;
  /// On the first frame that breaks the allowed age: the texels of the faces that do, and a message.
  std::uint64_t failing_texels = 0;
  std::string failure;
};

/// Measures the ages of contenders that are timed elsewhere. A script is played whole, and endless motion for
/// `frames` or for some multiples of the allowed age, whichever is more.
std::vector<AgeSurvey> survey_ages(Graphics& graphics, std::shared_ptr<const Scenario> scenario,
                                   std::span<const Contender> contenders, std::uint32_t frames = 0);

}  // namespace shadowbench
