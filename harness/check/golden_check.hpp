#pragma once

#include <span>
#include <vector>

#include "check/check.hpp"
#include "check/golden_store.hpp"
#include "check/pictures.hpp"
#include "check/proposal.hpp"

namespace shadowbench {

/// Holds the twin's pictures of one scenario to its goldens, and gathers what approving them would change.
class GoldenCheck {
 public:
  /// The scenario and the options must outlive it.
  GoldenCheck(const Scenario& scenario, const CheckOptions& options, const DeviceInfo& device);

  /// The failures of one golden frame, without their commands; none when approving. `passed_twin` says that
  /// every policy was right on it. Throws InputError for a corrupt golden, unless approving.
  std::vector<Failure> compare(std::uint32_t frame, std::span<const GoldenPicture> pictures,
                               bool passed_twin);

  [[nodiscard]] const Proposal& proposal() const { return proposal_; }

 private:
  [[nodiscard]] std::optional<PictureMismatch> mismatch(const GoldenPicture& picture) const;

  const CheckOptions& options_;
  GoldenStore store_;
  std::set<std::string> listed_;
  Proposal proposal_;
};

}  // namespace shadowbench
