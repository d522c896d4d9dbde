// What a result file says of the files that it belongs with, and whether those that were read do.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/json_reader.hpp"
#include "report/files/history.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

inline constexpr std::string_view RUN_BENCH_FILE = "bench.json";
inline constexpr std::string_view RUN_SCALING_FILE = "scaling.json";
inline constexpr std::string_view RUN_CHECK_FILE = "check.json";

/// The same in each file that one `run` writes in its folder.
struct RunFiles {
  std::string id;
  std::vector<std::string> names;
};

/// The same in each shard of one check.
struct ShardedSelection {
  /// Those of all the shards, in the order in which they are dealt out.
  std::vector<std::string> scenarios;
  /// The flags that change what is played or judged, and that the entries do not show.
  std::string flags;
};

/// Results of version 0.1.0 have none of the parts.
struct Origin {
  std::optional<RunFiles> run;
  std::optional<ShardedSelection> selection;
  std::optional<RunStamp> stamp;
};

/// A result's JSON, with the origin's keys added.
std::string with_origin(std::string json, const Origin& origin);
Origin read_origin(const JsonValue& result);

/// Finds shards that are missing. Only those that were made alike complete each other.
class ShardSets {
 public:
  /// `check` must be a shard.
  void add(const std::filesystem::path& file, const CheckResult& check,
           const std::optional<ShardedSelection>& selection);
  /// A sentence for each set that is not whole.
  [[nodiscard]] std::vector<std::string> problems() const;

 private:
  struct Set {
    std::string driver;
    /// Values by the name that messages give them.
    std::map<std::string, std::string> settings;
    std::uint32_t count = 0;
    bool has_selection = false;
    std::filesystem::path first_file;
    /// Scenarios' names, by shard.
    std::map<std::uint32_t, std::set<std::string>> played;
  };
  [[nodiscard]] std::string missing_from(const Set& set) const;

  std::vector<Set> sets_;
};

/// Finds folders in which the files of a `run` are missing, or mixed with those of another command.
class RunFolders {
 public:
  /// A file that is `named` on the command line is wanted for itself, even without the rest of its run.
  void add(const std::filesystem::path& file, const std::optional<RunFiles>& run, bool named);
  /// Keeps a file that was left unfinished from being called missing as well.
  void add_unfinished(const std::filesystem::path& file);
  /// A sentence for each such folder.
  [[nodiscard]] std::map<std::filesystem::path, std::string> problems() const;

 private:
  struct Member {
    RunFiles run;
    bool named = false;
  };
  std::map<std::filesystem::path, Member> members_;
  std::set<std::filesystem::path> unfinished_;
};

}  // namespace shadowbench
