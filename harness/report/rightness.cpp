#include "report/rightness.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/names.hpp"
#include "report/sections/bench_report.hpp"

namespace shadowbench {
namespace {

/// What one cache did in all the checks. The sets hold scenarios.
struct CacheRecord {
  std::set<std::string> played;
  std::set<std::string> tested;
  std::set<std::string> stale;
  std::set<std::string> crashed;
  std::set<std::string> unexpected;
  std::set<std::string> late;
  std::map<std::string, std::uint64_t> frames;
  std::uint32_t worst_age = 0;
  bool failed_timing = false;
  bool is_engine = false;

  void add(const ScenarioResult& entry) {
    const std::string& scenario = entry.stirred_from.empty() ? entry.name : entry.stirred_from;
    is_engine = entry.engine.has_value();
    if (entry.engine && !entry.engine->lacks.empty()) return;
    // A known failure does not fail the run, but its shadow is stale all the same.
    if (entry.engine && !entry.engine->known_failures.empty()) stale.insert(scenario);
    played.insert(scenario);
    if (entry.tested()) tested.insert(scenario);
    frames[scenario] = std::max<std::uint64_t>(frames[scenario], entry.frames.size());
    if (entry.ages) worst_age = std::max(worst_age, entry.ages->worst);
    if (entry.ages && entry.ages->worst > 0) late.insert(scenario);
    for (const Failure& failure : entry.failures)
      (failure.kind == "stale" ? stale : failure.kind == "policy" ? crashed : unexpected).insert(scenario);
  }

  [[nodiscard]] bool is_wrong() const { return !stale.empty() || !crashed.empty() || failed_timing; }

  /// To follow its name. Empty if nothing is known of it.
  [[nodiscard]] std::string summary() const {
    const auto in = [this](const std::set<std::string>& some) {
      return fmt::format("in {} of {}", count_figure(static_cast<double>(some.size())),
                         counted(played.size(), "scenario"));
    };
    std::vector<std::string> parts;
    if (!stale.empty()) parts.push_back("left a stale shadow " + in(stale));
    if (!crashed.empty()) parts.push_back("crashed, hung or gave a bad plan " + in(crashed));
    if (failed_timing) parts.emplace_back("failed while being timed");
    if (!parts.empty()) return list_text(parts);
    if (!unexpected.empty())
      return "left no stale shadow, but failed a golden, an expectation or a budget " + in(unexpected);
    if (tested.empty()) return "";
    std::uint64_t count = 0;
    for (const std::string& scenario : tested) count += frames.at(scenario);
    const std::string extent =
        fmt::format("on {} of {}", counted(count, "frame"), counted(tested.size(), "scenario"));
    if (late.empty())
      return fmt::format("matched an uncached redraw in {}, {}",
                         is_engine ? "its lit pictures" : "every texel", extent);
    return fmt::format("matched an uncached redraw {}, but for a delay of at most {} that was allowed in {}",
                       extent, counted(worst_age, "frame"), counted(late.size(), "scenario"));
  }
};

class CacheRecords {
 public:
  explicit CacheRecords(const Results& results) {
    for (const CheckResult& check : results.checks) {
      for (const ScenarioResult& entry : check.scenarios) record_of(entry.cache).add(entry);
    }
    for (const auto* group : {&results.benches, &results.scaling}) {
      for (const BenchResult& bench : *group) {
        for (const FailedCase& failed : bench_failures(bench))
          record_of(failed.id.cache).failed_timing = true;
      }
    }
    std::ranges::stable_partition(records_, [](const auto& one) { return one.second.is_wrong(); });
  }

  template <class Test>
  [[nodiscard]] bool any(const Test& test) const {
    return std::ranges::any_of(records_, [&test](const auto& one) { return test(one.second); });
  }

  /// Caches that did the same share a sentence.
  [[nodiscard]] std::vector<std::string> sentences() const {
    std::vector<std::string> order;
    std::map<std::string, std::vector<std::string>> caches_by_summary;
    for (const auto& [cache, record] : records_) {
      const std::string summary = record.summary();
      if (summary.empty()) continue;
      if (!caches_by_summary.contains(summary)) order.push_back(summary);
      caches_by_summary[summary].push_back(short_policy_name(cache));
    }
    for (std::string& summary : order)
      summary = fmt::format("The {} cache{} {}.", list_text(caches_by_summary[summary]),
                            caches_by_summary[summary].size() == 1 ? "" : "s", summary);
    return order;
  }

 private:
  CacheRecord& record_of(const std::string& cache) {
    const auto found = std::ranges::find(records_, cache, &std::pair<std::string, CacheRecord>::first);
    return found != records_.end() ? found->second : records_.emplace_back(cache, CacheRecord()).second;
  }

  std::vector<std::pair<std::string, CacheRecord>> records_;
};

/// For results that hold timings which passed, and no check.
const char* what_timings_compared(const Results& results) {
  const auto followed_ages = [](const BenchResult& bench) {
    return std::ranges::all_of(
               bench.cases, [](const CaseResult& row) { return row.has_ages() || row.id.is_uncached(); }) &&
           std::ranges::any_of(bench.cases, &CaseResult::has_ages);
  };
  return !results.benches.empty() && std::ranges::all_of(results.benches, followed_ages)
             ? "No check was run. On the timed workloads, each cache kept to the allowed age and then caught "
               "up with an uncached redraw."
             : "Only the last frame of each timing was compared with an uncached redraw, and it matched.";
}

}  // namespace

Rightness rightness_of(const Results& results) {
  const CacheRecords records(results);
  const std::vector<Finding> all = findings(results);
  const auto has = [&all](std::string_view suite, Standing standing) {
    return std::ranges::any_of(
        all, [&](const Finding& one) { return one.suite == suite && one.standing == standing; });
  };
  std::vector<std::string> sentences = records.sentences();
  bool planted =
      std::ranges::any_of(results.checks, [](const CheckResult& check) { return !check.blind.empty(); });
  for (const Account& account : results.accounts) {
    planted = planted || !account.blind.empty();
    if (!account.outcome.empty()) sentences.push_back(account.outcome);
  }
  const auto said = [&sentences](Standing standing, std::string answer, std::string_view more = "") {
    if (!more.empty()) sentences.emplace(sentences.begin(), more);
    return Rightness{standing, std::move(answer), fmt::to_string(fmt::join(sentences, " "))};
  };

  if (records.any([](const CacheRecord& one) { return one.is_wrong(); }) || has("soak", Standing::failed) ||
      has("bench", Standing::failed))
    return said(Standing::failed, planted ? "No, with a fault planted in it" : "No");
  if (has("check", Standing::failed)) return said(Standing::undecided, "In doubt");
  if (has("shards", Standing::failed) || has("results", Standing::failed))
    return said(Standing::undecided, "Not known", "Some results are missing, or did not pass.");
  if (!has("check", Standing::passed) && !has("soak", Standing::passed)) {
    return said(Standing::untested, "Not tested",
                has("bench", Standing::passed) ? what_timings_compared(results)
                                               : "These results hold no check in which a shadow changed.");
  }
  if (planted)
    return said(Standing::undecided, "In doubt",
                "The planted fault went unnoticed, so these scenes do not test for it.");
  if (has("selftest", Standing::failed)) return said(Standing::undecided, "In doubt");
  return said(Standing::passed, "Yes, in all that was tested");
}

}  // namespace shadowbench
