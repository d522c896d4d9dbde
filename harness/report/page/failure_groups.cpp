#include "report/page/failure_groups.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shadowbench {
namespace {

/// For results that name no kinds: the table that the last step edited, such as "edits to objects".
std::string edited_table(const ScenarioResult& entry, std::uint32_t until) {
  std::string table;
  for (const FrameResult& frame : entry.frames) {
    if (frame.frame <= until && !frame.edit.empty())
      table = frame.edit.substr(0, frame.edit.find_first_of(".,"));
  }
  return table.empty() ? "" : "edits to " + table;
}

std::string edit_words(const std::string& kind) {
  static const std::map<std::string, std::string> by_kind = {{"moves", "a move"},
                                                             {"additions", "an addition"},
                                                             {"removal", "a removal"},
                                                             {"swaps", "a mesh or material swap"},
                                                             {"layers", "a change of layers"},
                                                             {"vertices", "rewritten vertices"},
                                                             {"cutouts", "a cutout's edit"},
                                                             {"lights", "a light's edit"},
                                                             {"camera", "a change of camera"},
                                                             {"atlas", "a change of atlas"}};
  const auto words = by_kind.find(kind);
  return words == by_kind.end() ? kind : words->second;
}

std::string group_title(const Failure& failure, const ScenarioResult* entry) {
  if (failure.kind == "golden") return "Pictures that differ from their goldens";
  if (failure.kind == "promise") return "Broken promises of a budget or an allocator";
  if (failure.kind == "policy") return "A policy crashed, hung or gave a bad plan";
  std::string edits = entry != nullptr ? edited_table(*entry, failure.frame) : "";
  // A group for each mix of kinds would push the page's answers off its first screen.
  if (!failure.edits.empty())
    edits = failure.edits.size() == 1 ? edit_words(failure.edits.front()) : "several kinds of edit at once";
  const char* what = failure.kind == "stale"         ? "Stale"
                     : failure.kind == "expectation" ? "Broken expectations"
                                                     : "Failed";
  return edits.empty() ? what : fmt::format("{} after {}", what, edits);
}

std::string suite_title(const std::string& suite) {
  if (suite == "bench") return "Failed while being timed";
  if (suite == "selftest") return "Failed self-tests";
  if (suite == "diff") return "Depth images that differ";
  return suite == "shards" || suite == "results" ? "Results that are missing or did not pass"
                                                 : "Failed in " + suite;
}

class FailureSorter {
 public:
  void add_check(const CheckResult& check, std::size_t position) {
    for (const ScenarioResult& entry : check.scenarios) {
      for (const Failure& failure : entry.failures) {
        const auto frame = std::ranges::find(entry.frames, failure.frame, &FrameResult::frame);
        FailureCase one{entry.name,
                        {entry.cache},
                        failure,
                        {},
                        entry.frames.empty() || entry.engine ? "" : redraws_id(position, entry.name)};
        if (failure.kind == "stale" && !entry.engine && frame != entry.frames.end()) one.stale = frame->stale;
        // A stale failure's message names its policy, so policies are told alike by their stale faces.
        std::string sign = one.stale.empty() ? failure.message : "";
        for (const LightFaces& light : one.stale)
          sign += fmt::format("{}\n{}\n", light.light, fmt::join(light.faces, " "));
        std::vector<FailureCase>& cases = group(group_title(failure, &entry)).cases;
        const auto [place, is_new] =
            places_.try_emplace({&cases, position, entry.name, failure.frame, sign}, cases.size());
        if (is_new) {
          cases.push_back(std::move(one));
        } else if (std::vector<std::string>& caches = cases[place->second].caches;
                   std::ranges::count(caches, entry.cache) == 0) {
          caches.push_back(entry.cache);
        }
      }
    }
  }

  FailureGroup& group(const std::string& title) {
    return groups_.try_emplace(title, FailureGroup{title}).first->second;
  }

  std::vector<FailureGroup> finish() {
    std::vector<FailureGroup> sorted;
    sorted.reserve(groups_.size());
    for (auto& [title, one] : groups_) sorted.push_back(std::move(one));
    std::ranges::stable_sort(sorted, {}, [](const FailureGroup& one) {
      return std::pair(!one.title.starts_with("Stale"), -std::ssize(one.cases));
    });
    return sorted;
  }

 private:
  std::map<std::string, FailureGroup> groups_;
  std::map<std::tuple<const void*, std::size_t, std::string, std::uint32_t, std::string>, std::size_t>
      places_;
};

}  // namespace

std::vector<FailureGroup> failure_groups(const Results& results) {
  FailureSorter sorter;
  for (std::size_t check = 0; check < results.checks.size(); ++check)
    sorter.add_check(results.checks[check], check);
  for (const Account& account : results.accounts) {
    if (!account.failure) continue;
    sorter.group(group_title(*account.failure, nullptr))
        .cases.push_back({account.suite + " " + account.file, {account.failed_cache}, *account.failure});
  }
  for (const Finding& finding : findings(results)) {
    const auto tells_it = [&finding](const Account& account) {
      return account.failure && account.failure->message == finding.message;
    };
    if (finding.standing != Standing::failed || finding.suite == "check" || finding.suite == "gate" ||
        std::ranges::any_of(results.accounts, tells_it))
      continue;
    Failure failure{.message = finding.message,
                    .reproduce = finding.commands.substr(0, finding.commands.rfind('\n'))};
    sorter.group(suite_title(finding.suite)).cases.push_back({finding.name, {}, std::move(failure)});
  }
  return sorter.finish();
}

std::string redraws_id(std::size_t check, const std::string& scenario) {
  std::string id = fmt::format("redraws-{}-", check);
  for (const unsigned char letter : scenario)
    id += std::isalnum(letter) != 0 || letter == '-' ? std::string(1, static_cast<char>(letter))
                                                     : fmt::format("_{:02x}", letter);
  return id;
}

std::string group_id(std::size_t group) {
  return fmt::format("failures-{}", group + 1);
}

}  // namespace shadowbench
