// The parts of the advice that come from checks and sweeps.
#pragma once

#include <string>

#include "results/advice.hpp"

namespace shadowbench {

Soundness soundness_of(const std::string& cache, const Advice& advice, const Evidence& evidence);

/// These need `advice.best`, or at least its candidates.
void add_mover_limits(Advice& advice, const Evidence& evidence);
void add_redraw_shares(Advice& advice, const Evidence& evidence);

}  // namespace shadowbench
