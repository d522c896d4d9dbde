// What `gate` does under each of the flags that choose its job, and what those jobs share.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "measure/workload.hpp"
#include "results/gate_result.hpp"

namespace shadowbench {

// In gate_paired.cpp.
Outcome compare_sides(const Arguments& arguments);
Outcome calibrate(const Arguments& arguments);
Outcome serve(const Arguments& arguments);

// In gate_baseline.cpp.
Outcome save_baseline(const Arguments& arguments);
Outcome hold_to_baseline(const Arguments& arguments);

/// The scene flags and the scene's file, as they were given.
Words scene_words(const Arguments& arguments);
std::vector<Workload> gated_workloads(const Arguments& arguments);
void refuse_flags(const Arguments& arguments, std::initializer_list<std::string_view> flags,
                  std::string_view mode);
/// Doing less by being later is no gain: each case whose policy breaks an allowed age becomes an error.
void hold_to_ages(Graphics& graphics, std::span<const Workload> workloads, std::span<const CaseSpec> cases,
                  GateResult& result);

Outcome report_gate(const Arguments& arguments, const GateResult& result);

}  // namespace shadowbench
