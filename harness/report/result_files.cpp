#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "report/json_input.hpp"
#include "report/result_schema.hpp"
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

void relocate_pictures(CheckResult& check, const fs::path& result_folder) {
  for (ScenarioResult& scenario : check.scenarios) {
    for (Failure& failure : scenario.failures) {
      for (FailureImages& images : failure.images) {
        for (std::string* path : {&images.expected, &images.actual, &images.difference})
          relocate(*path, result_folder);
      }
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

std::string shard_problem(const CheckResult& check, const std::set<std::uint32_t>& present,
                          std::uint32_t count) {
  constexpr std::size_t MAX_NAMED = 20;
  std::vector<std::string> named;
  for (std::uint64_t index = 1; index <= count && named.size() < MAX_NAMED; ++index) {
    if (!present.contains(static_cast<std::uint32_t>(index)))
      named.push_back(fmt::format("{}/{}", index, count));
  }
  const std::size_t missing = count - present.size();
  if (missing > named.size()) named.push_back(fmt::format("and {} more", missing - named.size()));
  return fmt::format("{} {} {} missing from the results on {}", missing == 1 ? "shard" : "shards",
                     fmt::join(named, ", "), missing == 1 ? "is" : "are", printable(check.device.driver));
}

class ResultReader {
 public:
  void read(const fs::path& path) {
    std::error_code error;
    if (!is_directory(path, error)) {
      if (!read_file_of_results(path)) {
        throw InputError(
            fmt::format("{}: not a result of bench, check, gate or run", printable(path.string())));
      }
      return;
    }
    std::set<fs::path> files;
    for (const auto& item : fs::recursive_directory_iterator(path)) {
      if (lower_case(item.path().extension().string()) == ".json" && !item.is_directory())
        files.insert(item.path());
    }
    bool found = false;
    for (const fs::path& file : files)
      found = (!is_history_entry(file) && read_file_of_results(file)) || found;
    if (!found) throw InputError(fmt::format("{}: holds no result", printable(path.string())));
  }

  Results finish() {
    for (auto& [key, shards] : shards_) {
      const auto [position, count] = key;
      CheckResult& check = results_.checks[position];
      if (shards.size() < count) results_.shard_problems.push_back(shard_problem(check, shards, count));
      std::ranges::stable_sort(check.scenarios, {}, &ScenarioResult::name);
    }
    return std::move(results_);
  }

 private:
  /// Gives whether the file is a result.
  bool read_file_of_results(const fs::path& file) {
    const JsonDocument document = JsonDocument::read(file);
    const JsonValue root = document.root();
    if (root.kind() != JsonKind::object || !root.find("schema")) return false;
    root.format_version("schema", RESULT_SCHEMA);
    if (root.find("results")) add_bench(results_.benches, read_bench(root));
    if (const auto sweep = root.find("scaling")) {
      for (const JsonValue& bench : sweep->items()) add_bench(results_.scaling, read_bench(bench));
    }
    if (root.find("cases") && gate_files_.insert(canonical(file)).second)
      results_.gates.push_back(read_gate(root));
    if (root.find("scenarios")) {
      CheckResult check = read_check(root);
      relocate_pictures(check, file.parent_path());
      add_check(std::move(check));
    }
    return root.find("results") || root.find("scaling") || root.find("cases") || root.find("scenarios");
  }

  static void add_bench(std::vector<BenchResult>& benches, BenchResult bench) {
    const auto same = [&bench](const BenchResult& earlier) { return same_bench(earlier, bench); };
    if (std::none_of(benches.begin(), benches.end(), same)) benches.push_back(std::move(bench));
  }

  /// Shards go together by driver, as one pool of runners can hold several models of device.
  void add_check(CheckResult check) {
    std::vector<CheckResult>& checks = results_.checks;
    auto joined = std::find_if(checks.begin(), checks.end(), [&check](const CheckResult& earlier) {
      return earlier.device.driver == check.device.driver && earlier.blind == check.blind;
    });
    if (joined == checks.end()) {
      joined = checks.insert(joined, check);
      joined->shard.reset();
      joined->scenarios.clear();
    }
    if (check.shard) shards_[{joined - checks.begin(), check.shard->count}].insert(check.shard->index);
    for (ScenarioResult& scenario : check.scenarios) {
      const auto same = [&scenario](const ScenarioResult& earlier) { return same_entry(earlier, scenario); };
      if (std::none_of(joined->scenarios.begin(), joined->scenarios.end(), same)) {
        joined->scenarios.push_back(std::move(scenario));
      }
    }
  }

  Results results_;
  std::set<fs::path> gate_files_;
  /// The indices seen, by position in Results::checks and number of shards.
  std::map<std::pair<std::size_t, std::uint32_t>, std::set<std::uint32_t>> shards_;
};

}  // namespace

Results read_results(std::span<const std::filesystem::path> files_and_folders) {
  ResultReader reader;
  for (const std::filesystem::path& path : files_and_folders) reader.read(path);
  return reader.finish();
}

}  // namespace shadowbench
