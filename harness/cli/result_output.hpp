// Where commands leave their results, and what they leave there when they break off.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "report/files/origin.hpp"
#include "report/results.hpp"

namespace shadowbench {

/// Throws InputError if --json names one of the command's inputs, or any file that a result cannot have been:
/// a scenario, model, baseline, manifest, history entry, image or program. That is what comes of taking the
/// flag for a switch, as in `check --json door.json`.
void refuse_harmful_json_target(const Arguments& arguments);

/// Writes the result where --json says or else, if --out was given, in that folder under the command's name.
void keep_result(const Arguments& arguments, std::string_view command, std::string json);

/// Nothing without --shard. `checking` holds the flags as `check` takes them.
std::optional<ShardedSelection> sharded_selection(const Arguments& checking);

Outcome outcome_of(const Results& results);

/// Marks a command's results as unfinished until `finish`, and removes the reports that it is to replace.
/// It reads the words itself, so that a command line which is refused leaves no earlier pass standing either.
class PendingResults {
 public:
  PendingResults(const Command& command, std::span<const std::string> words);
  PendingResults(const PendingResults&) = delete;
  PendingResults& operator=(const PendingResults&) = delete;
  /// Unless finished, removes the reports again: an error may follow their writing.
  ~PendingResults();

  void finish();

 private:
  std::vector<std::filesystem::path> results_;
  std::optional<std::filesystem::path> report_folder_;
};

}  // namespace shadowbench
