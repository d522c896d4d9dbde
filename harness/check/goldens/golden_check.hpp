#pragma once

#include <span>
#include <vector>

#include "check/check.hpp"
#include "check/goldens/golden_store.hpp"
#include "check/goldens/proposal.hpp"
#include "check/pictures.hpp"

namespace shadowbench {

/// Holds the twin's pictures of one scenario to its goldens, and gathers what approving them would change.
class GoldenCheck {
 public:
  /// The options and the stores must outlive it.
  GoldenCheck(const Scenario& scenario, const CheckOptions& options, GoldenStores& stores,
              const DeviceInfo& device);

  /// The failures of one golden frame, without their commands; none when approving. `passed_twin` says that
  /// every policy was right on it. Throws InputError for a corrupt golden, unless approving, and for an
  /// approval under a --size that is not the goldens' own.
  std::vector<Failure> compare(std::uint32_t frame, std::span<const GoldenPicture> pictures,
                               bool passed_twin);

  /// False once --size has made a map differ in size from its golden.
  [[nodiscard]] bool can_be_approved() const { return !resized_; }
  /// After the last frame: gives the proposal to the approval, or leaves it in the check's output.
  void hand_over_proposal() const;

 private:
  [[nodiscard]] std::optional<PictureMismatch> mismatch(const GoldenPicture& picture);

  const CheckOptions& options_;
  const GoldenStore& store_;
  std::set<std::string> listed_;
  Proposal proposal_;
  bool resized_ = false;
};

}  // namespace shadowbench
