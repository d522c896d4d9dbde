#include "report/files/origin.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/files/result_keys.hpp"

namespace shadowbench {
namespace {

std::map<std::string, std::string> shard_settings(const CheckResult& check,
                                                  const std::optional<ShardedSelection>& selection) {
  std::set<std::string> caches;
  std::set<std::string> recorders;
  for (const ScenarioResult& entry : check.scenarios) {
    // Runners may keep one plug-in in different folders.
    caches.insert(std::filesystem::path(entry.cache).filename().string());
    recorders.insert(entry.recorder);
  }
  return {{"--blind", check.blind},
          {"--cache", fmt::to_string(fmt::join(caches, ","))},
          {"--recorder", fmt::to_string(fmt::join(recorders, ","))},
          {"flags", selection ? selection->flags : ""},
          {"number of shards", std::to_string(check.shard->count)},
          {"scenarios or --filter", selection ? fmt::format("{}: {}", selection->scenarios.size(),
                                                            fmt::join(selection->scenarios, ", "))
                                              : "not recorded"},
          {"version", check.environment.version}};
}

/// Without a record of the selection, shards can still show that they were not dealt from one.
bool could_be_dealt(const std::map<std::uint32_t, std::set<std::string>>& played) {
  const std::size_t most = played.begin()->second.size();
  std::size_t before = most;
  std::set<std::string> seen;
  for (const auto& [index, names] : played) {
    if (names.size() > before || names.size() + 1 < most) return false;
    before = names.size();
    for (const std::string& name : names) {
      if (!seen.insert(name).second) return false;
    }
  }
  return true;
}

void run_keys(Keys& keys, RunFiles& run) {
  keys.value("id", run.id, REQUIRED);
  keys.value("files", run.names, REQUIRED);
}

void selection_keys(Keys& keys, ShardedSelection& selection) {
  keys.value("scenarios", selection.scenarios, REQUIRED);
  keys.value("flags", selection.flags, REQUIRED);
}

void stamp_keys(Keys& keys, RunStamp& stamp) {
  keys.value("commit", stamp.commit);
  keys.value("recorded_at", stamp.recorded_at);
}

void origin_keys(Keys& keys, Origin& origin) {
  keys.object("stamp", origin.stamp, stamp_keys, OMITTED_IF_EMPTY);
  keys.object("run", origin.run, run_keys, OMITTED_IF_EMPTY);
  keys.object("selection", origin.selection, selection_keys, OMITTED_IF_EMPTY);
}

}  // namespace

std::string with_origin(std::string json, const Origin& origin) {
  if (!origin.run && !origin.selection && !origin.stamp) return json;
  return json_file_text(with_keys(JsonOutput::parse(json), origin, origin_keys));
}

Origin read_origin(const JsonValue& result) {
  return read_keys(result, origin_keys);
}

// Shards go together by driver, as one pool of runners can hold several models of device.
void ShardSets::add(const std::filesystem::path& file, const CheckResult& check,
                    const std::optional<ShardedSelection>& selection) {
  const std::map<std::string, std::string> settings = shard_settings(check, selection);
  auto set = std::ranges::find_if(sets_, [&](const Set& earlier) {
    return earlier.driver == check.environment.driver && earlier.settings == settings;
  });
  if (set == sets_.end()) {
    set = sets_.insert(set,
                       {check.environment.driver, settings, check.shard->count, selection.has_value(), file});
  }
  std::set<std::string>& names = set->played[check.shard->index];
  for (const ScenarioResult& entry : check.scenarios) {
    if (entry.stirred_from.empty()) names.insert(entry.name);
  }
}

std::vector<std::string> ShardSets::problems() const {
  std::vector<std::string> sentences;
  for (const Set& set : sets_) {
    if (set.played.size() < set.count) {
      sentences.push_back(missing_from(set));
    } else if (!set.has_selection && !could_be_dealt(set.played)) {
      sentences.push_back(printable(
          fmt::format("{} and the other shards on {} were made with different scenarios or --filter",
                      set.first_file.string(), set.driver)));
    }
  }
  return sentences;
}

std::string ShardSets::missing_from(const Set& set) const {
  constexpr std::size_t MAX_NAMED = 20;
  std::vector<std::string> named;
  for (std::uint64_t index = 1; index <= set.count && named.size() < MAX_NAMED; ++index) {
    if (!set.played.contains(static_cast<std::uint32_t>(index)))
      named.push_back(fmt::format("{}/{}", index, set.count));
  }
  const std::size_t missing = set.count - set.played.size();
  if (missing > named.size()) named.push_back(fmt::format("and {} more", missing - named.size()));
  std::string sentence =
      fmt::format("{} {} {} missing from the results on {}", missing == 1 ? "shard" : "shards",
                  fmt::join(named, ", "), missing == 1 ? "is" : "are", set.driver);

  const auto other = std::ranges::find_if(sets_, [&set](const Set& one) {
    return &one != &set && one.driver == set.driver && one.played.size() < one.count;
  });
  if (other != sets_.end()) {
    std::vector<std::string> differences;
    for (const auto& [name, value] : set.settings) {
      const std::string& theirs = other->settings.at(name);
      if (theirs != value)
        differences.push_back(fmt::format("{} ({} and {})", name, in_quotes(value), in_quotes(theirs)));
    }
    sentence += fmt::format("; {} and {} do not go together, as they differ in {}", set.first_file.string(),
                            other->first_file.string(), fmt::join(differences, " and "));
  }
  return printable(sentence);
}

void RunFolders::add(const std::filesystem::path& file, const std::optional<RunFiles>& run, bool named) {
  Member member{run.value_or(RunFiles()), named};
  // Version 0.1.0 gave a run no id, but no other command wrote this file.
  if (!run && file.filename() == RUN_SCALING_FILE) {
    member.run.names = {std::string(RUN_SCALING_FILE), std::string(RUN_CHECK_FILE)};
  }
  members_.emplace(file.lexically_normal(), std::move(member));
}

void RunFolders::add_unfinished(const std::filesystem::path& file) {
  unfinished_.insert(file.lexically_normal());
}

std::map<std::filesystem::path, std::string> RunFolders::problems() const {
  std::map<std::filesystem::path, std::string> sentences;
  for (const auto& [file, member] : members_) {
    // A copy under another name was taken out of its run on purpose.
    if (std::ranges::count(member.run.names, file.filename().string()) == 0) continue;
    for (const std::string& name : member.run.names) {
      const std::filesystem::path partner = file.parent_path() / name;
      const auto found = members_.find(partner);
      if (found == members_.end()) {
        if (member.named || unfinished_.contains(partner)) continue;
        sentences.emplace(
            file.parent_path(),
            printable(fmt::format("{} is missing, though the run that wrote {} was to write it too",
                                  partner.string(), file.string())));
      } else if (const std::string& id = found->second.run.id;
                 id != member.run.id && !(member.named && (id.empty() || member.run.id.empty()))) {
        sentences.emplace(file.parent_path(),
                          printable(fmt::format(
                              "{} and {} come from different runs; run again, or name the one that you want",
                              file.string(), partner.string())));
      }
    }
  }
  return sentences;
}

}  // namespace shadowbench
