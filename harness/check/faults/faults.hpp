// Faults planted around a policy, to show that the checks catch them. The library knows nothing of them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "check/faults/cookie_edits.hpp"
#include "plugin/policy_source.hpp"
#include "results/selftest_result.hpp"

namespace shadowbench {

using PolicyPointer = std::unique_ptr<shadow_cache::Policy>;

struct PlantedFault : FaultDescription {
  std::function<PolicyPointer(PolicyPointer)> plant;
  /// Set for a fault in the cookies, which leaves the policy as it is.
  CookieEdit mislead_cookies;

  /// Any policy with this fault, under its own name.
  [[nodiscard]] PolicySource wrap(const PolicySource& source) const {
    const auto planted = [planter = plant](const PolicyMaker& make) -> PolicyMaker {
      return [planter, make] { return planter(make()); };
    };
    return {source.name, planted(source.make),
            [source, planted](const std::string& workload) { return planted(source.timed_maker(workload)); }};
  }
};

std::span<const PlantedFault> planted_faults();

}  // namespace shadowbench
