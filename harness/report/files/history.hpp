// A folder of past results. Each run adds one file of its own, whole, and never touches another's, so runs
// need no lock and a killed one leaves nothing half written.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/bench_result.hpp"
#include "results/lasting_steps.hpp"

namespace shadowbench {

struct RunStamp {
  std::string commit;
  /// UTC, such as "2025-03-01T02:00:00.000Z", so that text order is time order.
  std::string recorded_at;
  /// A label that keeps apart machines of the same make. It may be empty.
  std::string machine;
};

/// The start of a hash, and all of any other name.
std::string short_commit(const std::string& commit);

std::string history_entry_json(const RunStamp& stamp, const BenchResult& result);

/// Gives the new file's path.
std::filesystem::path add_to_history(const std::filesystem::path& folder, const RunStamp& stamp,
                                     const BenchResult& result);

/// Whether the file is named as `add_to_history` names them.
bool is_history_entry(const std::filesystem::path& file);

/// One case's CPU time, as TimeSummary::judged has it, oldest first.
struct Trend {
  CaseId id;
  /// Positions in MachineHistory::runs.
  std::vector<std::size_t> runs;
  std::vector<double> cpu_us;
  std::vector<LastingStep> steps;
};

/// Runs whose times can be compared: one machine, driver, kind of build and scene.
struct MachineHistory {
  std::string title;
  std::vector<RunStamp> runs;
  std::vector<Trend> trends;

  /// As git takes it, such as "1a2b3c4d5e6f..6f5e4d3c2b1a".
  [[nodiscard]] std::string commit_range(const Trend& trend, const LastingStep& step) const;
};

struct History {
  std::vector<MachineHistory> machines;
  /// For each file that could not be read, its name and why.
  std::vector<std::string> skipped;
};

/// Keeps each machine's latest thousand runs. Throws InputError only if the folder cannot be listed.
History read_history(const std::filesystem::path& folder);

}  // namespace shadowbench
