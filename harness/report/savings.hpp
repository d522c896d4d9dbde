// The figures that every report of timings leads with.
#pragma once

#include "report/table.hpp"
#include "results/bench_result.hpp"

namespace shadowbench {

/// What each cache saves, where it loses, and apart from those what the recorder gains. For a sweep,
/// `sweep_passages`.
Passages saving_passages(const BenchResult& bench);

}  // namespace shadowbench
