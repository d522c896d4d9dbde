#include <fnmatch.h>
#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "report/files/origin.hpp"
#include "report/files/result_keys.hpp"
#include "report/files/unfinished.hpp"
#include "report/results.hpp"

namespace shadowbench {
namespace {

namespace fs = std::filesystem;

/// Paths in a result are as its command saw them. The longest tail of one that lies beside the result is
/// the same picture after the folder has moved.
void relocate(std::string& picture, const fs::path& result_folder) {
  const fs::path written = fs::path(picture).relative_path();
  for (auto first = written.begin(); first != written.end(); ++first) {
    fs::path candidate = result_folder;
    for (auto part = first; part != written.end(); ++part) candidate /= *part;
    if (std::error_code error; is_regular_file(candidate, error)) {
      picture = candidate.string();
      return;
    }
  }
}

void relocate_pictures(Failure& failure, const fs::path& result_folder) {
  for (FailureImages& images : failure.images) {
    for (std::string* path : {&images.expected, &images.actual, &images.difference})
      relocate(*path, result_folder);
  }
}

void relocate_pictures(Results& results, const fs::path& result_folder) {
  for (BenchResult& bench : results.benches) relocate(bench.picture, result_folder);
  for (Account& account : results.accounts) {
    if (account.failure) relocate_pictures(*account.failure, result_folder);
  }
  for (CheckResult& check : results.checks) {
    for (ScenarioResult& scenario : check.scenarios) {
      for (Failure& failure : scenario.failures) relocate_pictures(failure, result_folder);
    }
  }
}

/// `run --json` repeats what it leaves in its folder. Times tell such a copy from another run.
bool same_bench(const BenchResult& a, const BenchResult& b) {
  return std::equal(a.cases.begin(), a.cases.end(), b.cases.begin(), b.cases.end(),
                    [](const auto& x, const auto& y) {
                      return x.id == y.id && x.cpu_us.median == y.cpu_us.median &&
                             x.cpu_us.mean == y.cpu_us.mean;
                    }) &&
         a.scene == b.scene && a.environment == b.environment && a.passed() == b.passed();
}

bool same_entry(const ScenarioResult& a, const ScenarioResult& b) {
  return a.name == b.name && a.cache == b.cache && a.recorder == b.recorder && a.seconds == b.seconds &&
         a.passed() == b.passed();
}

/// A file named like a command's result may not be passed over as some other program's JSON.
bool is_named_like_result(const fs::path& file) {
  return std::ranges::any_of(
      std::array{"bench", "scaling", "check", "check-*-of-*", "soak", "selftest", "gate", "counters"},
      [&file](const char* stem) { return fnmatch(stem, file.stem().c_str(), 0) == 0; });
}

/// Baselines, calibrations and lists, which commands write and which judge nothing.
bool judges_nothing(const JsonValue& root) {
  return std::ranges::any_of(std::array{"budgets", "calibrated", "devices", "faults", "shard_problems"},
                             [&root](const char* key) { return root.find(key).has_value(); });
}

Results results_in_file(const JsonValue& root, const fs::path& file) {
  Results own;
  const bool only_verdict = root.find("episodes") || root.find("faults") || root.find("unmeasured");
  if (!only_verdict) {
    if (root.find("results")) own.benches.push_back(read_keys(root, bench_keys));
    if (const auto sweep = root.find("scaling")) {
      for (const JsonValue& bench : sweep->items()) own.scaling.push_back(read_keys(bench, bench_keys));
    }
    if (root.find("cases")) own.gates.push_back(read_keys(root, gate_keys));
    if (root.find("scenarios")) own.checks.push_back(read_keys(root, check_keys));
  }
  if (std::optional<Account> account = read_account(root)) {
    account->file = file.string();
    own.accounts.push_back(std::move(*account));
  }
  relocate_pictures(own, file.parent_path());
  const std::vector<Finding> listed = findings(own);
  if (listed.empty() && own.benches.size() + own.gates.size() + own.checks.size() > 0) {
    root.fail("holds no scenario, timing or gated case, so it shows nothing");
  }
  // A file's own verdict may rest on more than it lists, as that of `report --json` does.
  if (is_success(overall_standing(listed))) {
    if (auto verdict = read_verdict(root, file.string())) own.verdicts.push_back(std::move(*verdict));
  }
  return own;
}

class ResultReader {
 public:
  explicit ResultReader(const fs::path& own_result)
      : own_mark_(own_result.empty() ? "" : unfinished_mark(own_result)) {}

  void read(const fs::path& path) {
    if (std::error_code error; is_directory(path, error)) {
      std::set<fs::path> folders;
      if (!read_folder(path, folders))
        throw InputError(fmt::format("{}: holds no result", printable(path.string())));
    } else if (!read_result_file(path, true)) {
      refuse(path);
    }
  }

  Results finish() {
    results_.shard_problems = shards_.problems();
    for (const std::size_t position : sharded_) {
      std::ranges::stable_sort(results_.checks[position].scenarios, {}, [](const ScenarioResult& entry) {
        return entry.stirred_from.empty() ? entry.name : entry.stirred_from;
      });
    }
    for (const auto& [folder, problem] : runs_.problems()) {
      results_.verdicts.push_back({"results", (folder / "").string(), Standing::failed, problem});
    }
    return std::move(results_);
  }

 private:
  [[noreturn]] static void refuse(const fs::path& file) {
    throw InputError(fmt::format("{}: not a result of bench, check, run, gate, soak, selftest or diff",
                                 printable(file.string())));
  }

  /// Gives whether there is a result in or below it. `folders` are those seen, to which a link may lead back.
  bool read_folder(const fs::path& folder, std::set<fs::path>& folders) {
    if (!folders.insert(canonical(folder)).second) return false;
    bool found = false;
    for (fs::path item : std::set<fs::path>(fs::directory_iterator(folder), {})) {
      const bool is_mark = item.extension() == UNFINISHED_SUFFIX;
      if (std::error_code error; is_directory(item, error)) {
        found = read_folder(item, folders) || found;
      } else if (is_mark || (lower_case(item.extension().string()) == ".json" && !is_history_entry(item))) {
        if (is_mark) item.replace_extension();
        if (unfinished_mark(item) != own_mark_) {
          found = read_result_file(item, false) || found;
        } else if (!is_mark && is_named_like_result(item)) {
          throw InputError(
              fmt::format("--json: {} is an input of this command, and the result would replace it",
                          printable(item.string())));
        }
      }
    }
    return found;
  }

  /// Gives whether the file is a result, or was to be one.
  bool read_result_file(const fs::path& file, bool named) {
    const fs::path mark = unfinished_mark(file);
    if (std::error_code error; mark != own_mark_ && exists(mark, error)) {
      runs_.add_unfinished(file);
      if (marks_.insert(mark).second) {
        results_.verdicts.push_back(
            {"results", file.string(), Standing::failed,
             fmt::format("the last command that was to write it did not finish; run it again, or delete {}{}",
                         file.string(), UNFINISHED_SUFFIX)});
      }
      return true;
    }
    const JsonDocument document = JsonDocument::read(file);
    const JsonValue root = document.root();
    const bool ours = root.kind() == JsonKind::object && root.find("schema");
    if (ours) root.format_version("schema", RESULT_SCHEMA);
    Results own = ours ? results_in_file(root, file) : Results();
    if (!ours || (findings(own).empty() && !root.find("scaling"))) {
      if (is_named_like_result(file) && !(ours && judges_nothing(root))) refuse(file);
      return false;
    }
    const Origin origin = read_origin(root);
    runs_.add(file, origin.run, named);
    if (files_.insert(canonical(file)).second) add(std::move(own), file, origin);
    return true;
  }

  void add(Results own, const fs::path& file, const Origin& origin) {
    for (BenchResult& bench : own.benches) add_bench(results_.benches, std::move(bench));
    for (BenchResult& bench : own.scaling) add_bench(results_.scaling, std::move(bench));
    std::ranges::move(own.gates, std::back_inserter(results_.gates));
    std::ranges::move(own.verdicts, std::back_inserter(results_.verdicts));
    std::ranges::move(own.accounts, std::back_inserter(results_.accounts));
    if (origin.stamp) results_.stamps.push_back(*origin.stamp);
    for (CheckResult& check : own.checks) {
      if (check.shard) shards_.add(file, check, origin.selection);
      add_check(std::move(check));
    }
  }

  static void add_bench(std::vector<BenchResult>& benches, BenchResult bench) {
    const auto same = [&bench](const BenchResult& earlier) { return same_bench(earlier, bench); };
    if (std::none_of(benches.begin(), benches.end(), same)) benches.push_back(std::move(bench));
  }

  void add_check(CheckResult check) {
    std::vector<CheckResult>& checks = results_.checks;
    auto joined = std::find_if(checks.begin(), checks.end(), [&check](const CheckResult& earlier) {
      return earlier.environment.driver == check.environment.driver && earlier.blind == check.blind &&
             earlier.engine == check.engine;
    });
    if (joined == checks.end()) {
      joined = checks.insert(joined, check);
      joined->shard.reset();
      joined->scenarios.clear();
    }
    if (check.shard) sharded_.insert(static_cast<std::size_t>(joined - checks.begin()));
    for (ScenarioResult& scenario : check.scenarios) {
      const auto same = [&scenario](const ScenarioResult& earlier) { return same_entry(earlier, scenario); };
      if (std::none_of(joined->scenarios.begin(), joined->scenarios.end(), same)) {
        joined->scenarios.push_back(std::move(scenario));
      }
    }
  }

  Results results_;
  fs::path own_mark_;
  std::set<fs::path> files_;
  std::set<fs::path> marks_;
  /// The positions in Results::checks that shards were joined into.
  std::set<std::size_t> sharded_;
  ShardSets shards_;
  RunFolders runs_;
};

}  // namespace

Results read_results(std::span<const std::filesystem::path> files_and_folders,
                     const std::filesystem::path& own_result) {
  ResultReader reader(own_result);
  for (const std::filesystem::path& path : files_and_folders) reader.read(path);
  return reader.finish();
}

}  // namespace shadowbench
