// The lines that pass between `gate` and its workers, one of which is often an older release.
// docs/ci.md sets them down. Fields are parted by tabs; readers skip unknown lines and trailing fields.
#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "measure/gate/gate_worker.hpp"
#include "measure/timed_case.hpp"
#include "measure/workload.hpp"

namespace shadowbench {

/// The newest version that this program speaks. A worker answers in the older of its own and the caller's.
inline constexpr std::uint32_t EXCHANGE_VERSION = 1;

/// Workers that run `PROGRAM gate --serve VERSION FLAGS...`. Errors give the program's name, then `detail`.
WorkerFactory program_workers(const std::string& program, const std::vector<std::string>& flags,
                              double timeout_seconds, const std::string& detail = "");

/// Gives the exchange a stream of its own and points standard output at standard error, so that nothing
/// which a driver or plug-in prints can pass for an answer.
std::FILE* claim_standard_output();

/// Offers each case on each workload, then obeys standard input until it ends. Later additions must come
/// last: a caller that passes over their lines counts the others alone.
void serve_gate(Graphics& graphics, std::span<const Workload> workloads, std::span<const CaseSpec> cases,
                Execution execution, std::FILE* answers);

}  // namespace shadowbench
