// All that a report is made from.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "report/account.hpp"
#include "report/files/history.hpp"
#include "report/table.hpp"
#include "results/check_result.hpp"
#include "results/gate_result.hpp"

namespace shadowbench {

/// `unjudged` was never meant to be judged, as a timing whose frames were not submitted. `untested` was, and
/// gave nothing to judge.
enum class Standing : std::uint8_t { unjudged, passed, untested, undecided, failed };

constexpr std::string_view standing_name(Standing standing) {
  return std::array{"unjudged", "passed", "untested", "undecided", "failed"}.at(
      static_cast<std::size_t>(standing));
}

constexpr bool is_success(Standing standing) {
  return standing <= Standing::passed;
}

/// One thing that passed or did not, as a CI system lists it.
struct Finding {
  /// The command's name, or "shards" or "results" for what is wrong with the files themselves.
  std::string suite;
  /// No two that `findings` gives share it.
  std::string name;
  Standing standing = Standing::passed;
  std::string message;
  /// Commands to run next, one to a line.
  std::string commands;
  double seconds = 0;

  [[nodiscard]] std::string headline() const {
    return (standing == Standing::untested ? "untested: " : "") + message.substr(0, message.find('\n'));
  }
};

struct Results {
  std::vector<BenchResult> benches;
  /// Quick timings over a range of scene sizes, or a sweep, which are plotted and not listed.
  std::vector<BenchResult> scaling;
  /// Shards of one run are joined.
  std::vector<CheckResult> checks;
  std::vector<GateResult> gates;
  /// A sentence for each run with shards missing.
  std::vector<std::string> shard_problems;
  /// Those of whole files, such as a soak's, and of files that are unfinished or do not belong together.
  std::vector<Finding> verdicts;
  History history;
  /// More on those verdicts that have more to tell.
  std::vector<Account> accounts;
  /// Of the files that have one.
  std::vector<RunStamp> stamps;
};

/// Reads the results of every command that gives a verdict. A folder stands for the results in and below it,
/// except `own_result`, which the caller is about to replace. Images of failures are looked for beside the
/// file that names them, so a folder of results can be moved. Throws InputError for a damaged file, and for a
/// file or folder that holds no result.
Results read_results(std::span<const std::filesystem::path> files_and_folders,
                     const std::filesystem::path& own_result = {});

/// The benches and scaling runs that have a sweep.
std::vector<const BenchResult*> swept_benches(const Results& results);

std::vector<Finding> findings(const Results& results);
/// The worst, except that an untested finding does not count where another of its suite passed.
Standing overall_standing(std::span<const Finding> all);
/// Such as "Failed: 2 of 120 results".
std::string verdict_line(std::span<const Finding> all);

/// Those that did not succeed, the worst first.
std::vector<Finding> troubles(std::span<const Finding> all);

/// For a terminal: skipped files, lasting steps, whatever did not pass, the advice and the verdict.
std::string results_text(const Results& results);

/// Such as "still/precise/indirect/lights:4/meshes:200": the same from run to run.
std::string timing_name(const BenchResult& bench, const CaseId& id);

Table steps_table(const MachineHistory& machine);

}  // namespace shadowbench
