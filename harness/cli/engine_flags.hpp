// What `check`, `soak`, `bench` and `selftest` do when they are given --engine.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "measure/workload.hpp"
#include "soak/soak.hpp"

namespace shadowbench {

/// --engine, --engine-arg, and those of this command's flags that need an engine.
std::vector<Flag> engine_flags(std::string_view command);

/// Whether --engine was given. Throws InputError for a flag that needs it, or that cannot go with it.
bool selects_engine(const Arguments& arguments);

Outcome run_engine_check(const Arguments& arguments, const Scenarios& scenarios, CheckOptions check,
                         ProgressLine& line);
Outcome run_engine_soak(const Arguments& arguments, SoakOptions soak, ProgressLine& line);
Outcome run_engine_bench(const Arguments& arguments, std::span<const Workload> workloads);
Outcome run_engine_selftest(const Arguments& arguments);

}  // namespace shadowbench
