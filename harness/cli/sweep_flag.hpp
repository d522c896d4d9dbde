#pragma once

#include <optional>

#include "cli/arguments.hpp"
#include "measure/sweeps.hpp"

namespace shadowbench {

Flag sweep_flag();

/// The workloads of --sweep, on the operand's scene or else the one that the other scene flags describe.
/// Nothing without the flag.
std::optional<SweptWorkloads> selected_sweep(const Arguments& arguments);

}  // namespace shadowbench
