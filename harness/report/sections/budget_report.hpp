// What a budget buys, cheaper worst frames, and what it costs, later maps.
#pragma once

#include <string>

#include "report/table.hpp"
#include "results/bench_result.hpp"

namespace shadowbench {

/// Such as "a budget of 4 faces at an age of 8". Empty if the scene limits no work.
std::string budget_text(const SceneSummary& scene);

/// Each cache's dearest frames beside its budget and its ages. Empty if no workload has a budget.
Passages budget_passages(const BenchResult& bench);

}  // namespace shadowbench
