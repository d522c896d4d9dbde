#pragma once

#include <vector>

#include "report/page/plots.hpp"
#include "report/results.hpp"

namespace shadowbench {

/// Time against meshes, time against lights and the policies' memory against meshes, wherever the results
/// hold one workload at several sizes with all else the same.
std::vector<ScalingPlot> scaling_plots(const Results& results);

/// For each recorder of a sweep, the caches' CPU and GPU time over those of `none`, with each break-even
/// marked.
std::vector<ScalingPlot> break_even_plots(const BenchResult& bench);

}  // namespace shadowbench
