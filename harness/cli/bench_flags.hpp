// Flags of the commands that time workloads.
#pragma once

#include <vector>

#include "cli/arguments.hpp"
#include "cli/progress_line.hpp"
#include "measure/bench.hpp"

namespace shadowbench {

/// Each policy of --cache, under any --blind, with each recorder of --recorder. By default, all of both.
std::vector<CaseSpec> selected_cases(const Arguments& arguments);

/// --cache, --recorder, --blind and the flags that say how to sample.
std::vector<Flag> bench_flags();
/// `line` shows the progress, and must outlive the options.
BenchOptions bench_options(const Arguments& arguments, ProgressLine& line);

/// `run_bench`, with a command for each case that fails.
BenchResult bench_with_commands(Graphics& graphics, std::span<const Workload> workloads,
                                const BenchOptions& options, const Arguments& arguments);

/// The scene flags' scene under each standard workload, or under the one motion that they describe.
std::vector<Workload> generated_workloads(const Arguments& arguments);

}  // namespace shadowbench
