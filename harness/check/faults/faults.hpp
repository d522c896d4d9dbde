// Faults planted around a policy, to show that the checks catch them. The library knows nothing of them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "check/faults/cookie_edits.hpp"
#include "render/policy_source.hpp"

namespace shadowbench {

using PolicyPointer = std::unique_ptr<shadow_cache::Policy>;

struct PlantedFault {
  /// As `--blind` takes it.
  std::string_view name;
  std::string_view description;
  /// The built-in policy that `selftest` plants it in.
  std::string_view policy;
  /// Whether it can leave a stale texel in that policy. If not, only an expectation or a golden can catch it.
  bool can_stale = true;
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
