// Showing that scenarios catch each planted fault.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/check.hpp"

namespace shadowbench {

/// Each tracks all that the one before it does.
inline constexpr auto CACHING_POLICIES = std::span(shadow_cache::POLICY_NAMES).subspan<1>();
static_assert(!shadow_cache::BUILT_IN_POLICIES.front().caches);

/// The faults that one of CACHING_POLICIES can have, planted in it: its own, and those of earlier policies
/// that stale a texel.
std::vector<PlantedFault> faults_moved_to(std::size_t policy, std::span<const PlantedFault> faults);

/// Each fault goes into a policy of its own, and plays the scenarios in order until one catches it.
SelftestResult run_selftest(Graphics& graphics, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            std::span<const PlantedFault> faults, const CheckProgress& progress = {});

}  // namespace shadowbench
