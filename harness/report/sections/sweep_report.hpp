#pragma once

#include <string>

#include "report/table.hpp"
#include "results/bench_result.hpp"

namespace shadowbench {

/// The swept flag in words, such as "point lights".
std::string swept_name(const Sweep& sweep);

/// For a result with a sweep: a table for each recorder, and sentences on where each cache saves and loses.
Passages sweep_passages(const BenchResult& bench);

}  // namespace shadowbench
