#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace shadowbench {

/// A change of level that held for at least five runs.
struct LastingStep {
  /// The likeliest first run at the new level.
  std::size_t at = 0;
  /// It came after run `last_before` and no later than run `first_after`. Noise can set them further apart
  /// than one run.
  std::size_t last_before = 0;
  std::size_t first_after = 0;
  double before = 0;
  double after = 0;
};

/// The steps of at least 4% in a series of positive times, oldest first. Spikes, slow drift and the
/// wandering of correlated noise are not steps.
std::vector<LastingStep> find_lasting_steps(std::span<const double> times);

}  // namespace shadowbench
