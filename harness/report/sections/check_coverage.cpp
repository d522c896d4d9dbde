#include "report/sections/check_coverage.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/table.hpp"
#include "report/uncached_views.hpp"

namespace shadowbench {
namespace {

const std::string& scenario_of(const ScenarioResult& entry) {
  return entry.stirred_from.empty() ? entry.name : entry.stirred_from;
}

struct CoverageTotals {
  std::uint64_t frames = 0;
  std::uint64_t stirred_frames = 0;
  std::uint64_t changed_faces = 0;
  std::uint64_t expectations = 0;
  std::uint64_t goldens = 0;
  std::map<std::string, std::uint64_t> edits;

  void add(const ScenarioResult& entry) {
    for (const FrameResult& frame : entry.frames) {
      if (frame.frame < entry.first_stirred_frame) continue;
      ++frames;
      stirred_frames += entry.stirred_from.empty() ? 0 : 1;
      for (const LightFaces& light : frame.changed) changed_faces += frame.frame > 0 ? light.faces.size() : 0;
    }
    for (const auto& [kind, count] : entry.edits) edits[kind] += count;
    expectations += entry.expectations_judged;
    goldens += entry.goldens_judged;
  }
};

/// Of a scenario's own entries and of its stirred ones, each that got furthest.
CoverageTotals coverage_totals(const CheckResult& check) {
  std::map<std::string_view, const ScenarioResult*> furthest;
  const auto reach = [](const ScenarioResult& entry) {
    return std::pair(entry.frames.size(), entry.expectations_judged);
  };
  for (const ScenarioResult& entry : check.scenarios) {
    const ScenarioResult*& best = furthest[entry.name];
    if (best == nullptr || reach(entry) > reach(*best)) best = &entry;
  }
  CoverageTotals totals;
  for (const auto& [name, entry] : furthest) totals.add(*entry);
  return totals;
}

/// Remarks in the order in which they were first made, each with the scenarios that it is about.
class Remarks {
 public:
  void add(const std::string& remark, const std::string& scenario) {
    std::vector<std::string>& names = scenarios_[remark];
    if (names.empty()) order_.push_back(remark);
    if (names.empty() || names.back() != scenario) names.push_back(scenario);
  }

  void list(std::string_view label, std::vector<std::string>& lines) const {
    constexpr std::size_t MAX_NAMED = 6;
    for (const std::string& remark : order_) {
      const std::vector<std::string>& names = scenarios_.at(remark);
      const std::string who = names.size() > MAX_NAMED ? counted(names.size(), "scenario")
                                                       : fmt::to_string(fmt::join(names, ", "));
      lines.push_back(fmt::format("{}: {}: {}", label, who, remark));
    }
  }

 private:
  std::vector<std::string> order_;
  std::map<std::string, std::vector<std::string>> scenarios_;
};

/// A line on budgets and one on tiles, if the check had any.
std::vector<std::string> budget_and_tile_lines(const CheckResult& check) {
  std::uint64_t audited = 0;
  std::uint64_t waiting = 0;
  std::uint64_t overruns = 0;
  std::map<std::string, std::uint64_t> events;
  std::set<std::string> unbudgeted;
  for (const ScenarioResult& entry : check.scenarios) {
    if (entry.ignores_budget) unbudgeted.insert(entry.cache);
    for (const FrameResult& frame : entry.frames) {
      if (frame.frame < entry.first_stirred_frame) continue;
      for (const TileEvent& tile : frame.tiles) ++events[tile.event];
      if (!frame.spent) continue;
      ++audited;
      waiting += frame.spent->waiting > 0 ? 1 : 0;
      overruns += frame.spent->overran ? 1 : 0;
    }
  }
  std::vector<std::string> lines;
  if (audited > 0) {
    lines.push_back(fmt::format("held to a budget: {}, of which {} put work off and {} overran",
                                counted(audited, "plan"), count_figure(static_cast<double>(waiting)),
                                count_figure(static_cast<double>(overruns))));
  }
  if (!unbudgeted.empty())
    lines.push_back(fmt::format("held to the age alone, since they do not keep to budgets: {}",
                                fmt::join(unbudgeted, ", ")));
  if (!events.empty())
    lines.push_back("lights in a packed atlas, over all caches: " + edit_kinds_text(events));
  return lines;
}

}  // namespace

std::vector<std::span<const ScenarioResult>> entries_by_scenario(const CheckResult& check) {
  std::vector<std::span<const ScenarioResult>> groups;
  for (auto first = check.scenarios.begin(); first != check.scenarios.end();) {
    const auto end = std::find_if(first, check.scenarios.end(), [&first](const ScenarioResult& entry) {
      return scenario_of(entry) != scenario_of(*first);
    });
    groups.emplace_back(first, end);
    first = end;
  }
  return groups;
}

std::string edit_kinds_text(const std::map<std::string, std::uint64_t>& edits) {
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : edits) {
    if (count > 0) kinds.push_back(fmt::format("{} ({})", kind, count_figure(static_cast<double>(count))));
  }
  return kinds.empty() ? "none" : fmt::to_string(fmt::join(kinds, ", "));
}

std::vector<std::string> coverage_lines(const CheckResult& check) {
  Remarks skipped;
  Remarks untested;
  for (const std::span<const ScenarioResult> entries : entries_by_scenario(check)) {
    const ScenarioResult& first = entries.front();
    for (const std::string& remark : first.skipped) skipped.add(remark, first.name);
    if (std::ranges::none_of(entries, &ScenarioResult::tested) &&
        std::ranges::all_of(entries, &ScenarioResult::passed))
      untested.add(first.untested, first.name);
  }
  std::vector<std::string> lines =
      uncached_view_lines(check.scenarios, [](const ScenarioResult& entry) { return entry.cache; });
  skipped.list("skipped", lines);
  untested.list("untested", lines);

  const CoverageTotals totals = coverage_totals(check);
  std::string played =
      fmt::format("{}: {}{}, {}", check.tested() ? "tested" : "played", counted(totals.frames, "frame"),
                  totals.stirred_frames > 0
                      ? fmt::format(" ({} stirred)", count_figure(static_cast<double>(totals.stirred_frames)))
                      : "",
                  counted(totals.changed_faces, "changed face"));
  if (totals.expectations > 0) played += ", " + counted(totals.expectations, "expectation");
  if (totals.goldens > 0) played += ", " + counted(totals.goldens, "golden");
  lines.push_back(played);
  std::ranges::move(budget_and_tile_lines(check), std::back_inserter(lines));
  // Results of 0.1.0 have changed faces and no kinds.
  if (!totals.edits.empty()) lines.push_back("edits that changed a map: " + edit_kinds_text(totals.edits));
  return lines;
}

}  // namespace shadowbench
