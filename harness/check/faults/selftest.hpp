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

struct FaultCatch {
  std::string scenario;
  std::uint32_t frame = 0;
  /// Else by a broken expectation or a golden, which count only for a fault that cannot stale a texel.
  bool by_stale_texel = true;
  std::string detail;
  bool by_golden = false;
};

struct FaultResult {
  PlantedFault fault;
  /// Empty if the fault survived.
  std::optional<FaultCatch> caught;
};

struct SelftestResult {
  DeviceInfo device;
  std::vector<FaultResult> faults;
  /// Scenarios that fail with no fault planted. They prove nothing, so their catches do not count.
  std::vector<std::string> unsound;

  [[nodiscard]] std::size_t survivors() const;
  [[nodiscard]] bool passed() const { return survivors() == 0 && unsound.empty(); }
};

/// Each tracks all that the one before it does.
inline constexpr std::array<std::string_view, 3> CACHING_POLICIES = {"scene", "precise", "layered"};

/// The faults that one of CACHING_POLICIES can have, planted in it: its own, and those of earlier policies
/// that stale a texel.
std::vector<PlantedFault> faults_moved_to(std::size_t policy, std::span<const PlantedFault> faults);

/// Each fault goes into a policy of its own, and plays the scenarios in order until one catches it.
SelftestResult run_selftest(Graphics& graphics, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            std::span<const PlantedFault> faults, const CheckProgress& progress = {});

}  // namespace shadowbench
