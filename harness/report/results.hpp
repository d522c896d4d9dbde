// All that a report is made from.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "check/results.hpp"
#include "measure/gate_result.hpp"
#include "report/history.hpp"
#include "report/table.hpp"

namespace shadowbench {

struct Results {
  std::vector<BenchResult> benches;
  /// Quick timings over a range of scene sizes, which are plotted and not listed.
  std::vector<BenchResult> scaling;
  /// Shards of one run are joined.
  std::vector<CheckResult> checks;
  std::vector<GateResult> gates;
  /// A sentence for each run with shards missing.
  std::vector<std::string> shard_problems;
  History history;
};

/// Reads the results of `bench`, `check`, `gate` and `run`. A folder stands for the results in and below it.
/// Images of failures are looked for beside the file that names them, so a folder of results can be moved.
/// Throws InputError for a damaged file, or if there is no result.
Results read_results(std::span<const std::filesystem::path> files_and_folders);

enum class Standing : std::uint8_t { passed, undecided, failed };

/// One thing that passed or did not, as a CI system lists it.
struct Finding {
  /// "check", "bench", "gate" or "shards".
  std::string suite;
  /// No two findings share it.
  std::string name;
  Standing standing = Standing::passed;
  std::string message;
  /// Commands to run next, one to a line.
  std::string commands;
  double seconds = 0;

  [[nodiscard]] std::string headline() const { return message.substr(0, message.find('\n')); }
};

std::vector<Finding> findings(const Results& results);
Standing overall_standing(std::span<const Finding> all);
/// Such as "Failed: 2 of 120 results".
std::string verdict_line(std::span<const Finding> all);

/// For a terminal: skipped files, lasting steps, whatever did not pass, and the verdict.
std::string results_text(const Results& results);

/// Such as "still/precise/indirect/lights:4/meshes:200": the same from run to run.
std::string timing_name(const BenchResult& bench, const CaseId& id);

Table steps_table(const MachineHistory& machine);

}  // namespace shadowbench
