#include "report/files/history.hpp"

#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <random>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "report/files/result_keys.hpp"
#include "report/sections/bench_report.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t MAX_PLOTTED_RUNS = 1000;
constexpr std::uint64_t MAX_ENTRY_BYTES = 4U << 20U;

struct HistoryEntry {
  RunStamp stamp;
  BenchResult result;
};

void history_keys(Keys& keys, HistoryEntry& entry) {
  keys.value("commit", entry.stamp.commit, REQUIRED);
  keys.value("recorded_at", entry.stamp.recorded_at, REQUIRED);
  keys.value("machine", entry.stamp.machine);
  bench_keys(keys, entry.result);
}

HistoryEntry read_entry(const std::filesystem::path& file) {
  const JsonDocument document = JsonDocument::read(file, MAX_ENTRY_BYTES);
  const JsonValue root = document.root();
  root.format_version("schema", RESULT_SCHEMA);
  const JsonValue time = root.at("recorded_at");
  if (std::tm parts{}; strptime(time.text().c_str(), "%Y-%m-%d", &parts) == nullptr) {
    time.fail("expected a time such as 2025-03-01T02:00:00Z");
  }
  return read_keys(root, history_keys);
}

std::string machine_title(const HistoryEntry& entry) {
  const Environment& about = entry.result.environment;
  return fmt::format("{}{}{}, {}; {}; {} build{}{}; {}", entry.stamp.machine,
                     entry.stamp.machine.empty() ? "" : ": ", about.device, about.driver, about.cpu,
                     about.build_type, about.validation ? ", validation on" : "",
                     entry.result.record_only ? ", record only" : "", scene_text(entry.result.scene));
}

/// A plug-in is one series however its path was typed, unless its run has another of the same file name.
std::string series_name(const CaseId& id, const BenchResult& run) {
  if (!names_plugin(id.cache)) return id.name();
  const std::string file_name = short_policy_name(id.cache);
  const auto is_namesake = [&](const auto& other) {
    return other.id.cache != id.cache && short_policy_name(other.id.cache) == file_name;
  };
  const bool shared =
      std::ranges::any_of(run.cases, is_namesake) || std::ranges::any_of(run.errors, is_namesake);
  return shared ? id.name() : CaseId{id.workload, file_name, id.recorder}.name();
}

MachineHistory trace_machine(const std::string& title, std::vector<HistoryEntry>& entries) {
  std::ranges::stable_sort(entries, {}, [](const HistoryEntry& entry) { return entry.stamp.recorded_at; });
  MachineHistory machine{title};
  std::map<std::string, std::size_t> trend_of_case;
  for (const HistoryEntry& entry : std::span(entries).last(std::min(entries.size(), MAX_PLOTTED_RUNS))) {
    for (const CaseResult& row : entry.result.cases) {
      const auto [place, is_new] =
          trend_of_case.try_emplace(series_name(row.id, entry.result), machine.trends.size());
      if (is_new) machine.trends.push_back({row.id});
      machine.trends[place->second].runs.push_back(machine.runs.size());
      machine.trends[place->second].cpu_us.push_back(row.cpu_us.judged());
    }
    machine.runs.push_back(entry.stamp);
  }
  for (Trend& trend : machine.trends) trend.steps = find_lasting_steps(trend.cpu_us);
  return machine;
}

}  // namespace

std::string short_commit(const std::string& commit) {
  const bool is_hash =
      commit.size() >= 40 && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? commit.substr(0, 12) : commit;
}

std::string history_entry_json(const RunStamp& stamp, const BenchResult& result) {
  HistoryEntry entry{stamp};
  entry.result = result;
  entry.result.picture.clear();
  return json_of(std::move(entry), history_keys);
}

std::filesystem::path add_to_history(const std::filesystem::path& folder, const RunStamp& stamp,
                                     const BenchResult& result) {
  std::string time = stamp.recorded_at;
  std::erase(time, ':');
  std::random_device random;
  std::filesystem::path file = folder / fmt::format("{}-{:08x}{:08x}.run.json", time, random(), random());
  write_file(file, history_entry_json(stamp, result));
  return file;
}

bool is_history_entry(const std::filesystem::path& file) {
  return lower_case(file.string()).ends_with(".run.json");
}

std::string MachineHistory::commit_range(const Trend& trend, const LastingStep& step) const {
  const auto commit = [&](std::size_t point) { return short_commit(runs[trend.runs[point]].commit); };
  return commit(step.last_before) + ".." + commit(step.first_after);
}

History read_history(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<std::filesystem::path> files;
  for (const auto& item : std::filesystem::directory_iterator(folder, error)) {
    if (lower_case(item.path().extension().string()) == ".json") files.push_back(item.path());
  }
  if (error) throw InputError(fmt::format("{}: {}", printable(folder.string()), error.message()));
  std::sort(files.begin(), files.end());

  History history;
  std::map<std::string, std::vector<HistoryEntry>> machines;
  for (const std::filesystem::path& file : files) {
    try {
      HistoryEntry entry = read_entry(file);
      machines[machine_title(entry)].push_back(std::move(entry));
    } catch (const InputError& damage) {
      history.skipped.emplace_back(damage.what());
    }
  }
  for (auto& [title, entries] : machines) history.machines.push_back(trace_machine(title, entries));
  std::ranges::stable_sort(history.machines, std::greater(),
                           [](const MachineHistory& machine) { return machine.runs.back().recorded_at; });
  return history;
}

}  // namespace shadowbench
