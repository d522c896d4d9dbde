#include "report/sections/check_report.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/sections/age_report.hpp"
#include "report/sections/check_coverage.hpp"

namespace shadowbench {
namespace {

std::string contender_title(const ScenarioResult& entry) {
  return entry.recorder == "direct" ? entry.cache + " (direct)" : entry.cache;
}

std::string labelled_line(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("        {:<12}{}\n", label, printable(text));
}

std::string image_lines(const FailureImages& images) {
  return labelled_line("expected", images.expected) + labelled_line("actual", images.actual) +
         labelled_line("difference", images.difference);
}

/// An entry's failures share the command that reproduces them, so it is given once, after them.
std::string entry_failure_lines(const ScenarioResult& entry, std::set<std::string_view>& said) {
  constexpr std::size_t MAX_SHOWN = 6;
  std::string text;
  std::string approve;
  std::size_t count = 0;
  for (const Failure& failure : entry.failures) {
    if (!said.insert(failure.message).second) continue;
    if (approve.empty()) approve = failure.approve;
    if (++count > MAX_SHOWN && (failure.kind != "stale" || failure.images.empty())) continue;
    text += failure_lines({.message = failure.message, .images = failure.images});
  }
  if (count == 0) return "";
  if (count > MAX_SHOWN) text += fmt::format("      {} failures in all, which --json lists\n", count);
  return text + labelled_line("saved as", entry.failures.front().scenario) +
         labelled_line("reproduce", entry.failures.front().reproduce) + labelled_line("if intended", approve);
}

std::string explanation_lines(std::span<const ScenarioResult> entries) {
  Table table{{"     ", "cache", "frame", "light", "faces", "reason", "culprit", "texels"}, 7};
  for (const ScenarioResult& entry : entries) {
    for (const FrameResult& frame : entry.frames) {
      if (frame.frame < entry.first_stirred_frame) continue;
      const auto add_remark = [&](const std::string& light, const std::string& faces,
                                  const std::string& remark) {
        table.rows.push_back(
            {"", contender_title(entry), std::to_string(frame.frame), light, faces, remark, "", ""});
      };
      for (const TileEvent& tile : frame.tiles) add_remark(tile.light, "", tile_event_text(tile));
      for (const LightFaces& late : frame.late)
        add_remark(late.light, fmt::to_string(fmt::join(late.faces, " ")), "left late");
      if (frame.spent && frame.spent->overran)
        add_remark("", "",
                   fmt::format("over budget: {}, {}", counted(frame.spent->faces, "face"),
                               counted(frame.spent->draws, "draw")));
      for (const RedrawCause& cause : frame.causes) {
        table.rows.push_back({"", contender_title(entry), std::to_string(frame.frame), cause.light,
                              fmt::format("{}", fmt::join(cause.faces, " ")), cause.reason, cause.culprit,
                              count_figure(static_cast<double>(cause.texels))});
      }
    }
  }
  return table.rows.empty() ? "" : terminal_table(table);
}

/// Empty if no map was late.
std::string lateness_remark(std::span<const ScenarioResult> entries) {
  AgeSummary all;
  for (const ScenarioResult& entry : entries) all += entry.ages.value_or(AgeSummary());
  return all.late_texels > 0 ? fmt::format(" ({})", ages_text(all)) : "";
}

/// For a scenario that did not fail.
std::string scenario_standing(std::span<const ScenarioResult> entries) {
  const ScenarioResult& first = entries.front();
  const ScenarioResult& last = entries.back();
  if (std::ranges::none_of(entries, &ScenarioResult::tested))
    return fmt::format("untested  {}: {}", first.name, first.untested);
  if (!last.stirred_from.empty()) {
    return fmt::format("ok    {}, stirred for {}", first.name,
                       counted(last.frames.size() - last.first_stirred_frame - last.still_frames, "frame"));
  }
  std::vector<std::string> untested;
  for (const ScenarioResult& entry : entries) {
    if (!entry.tested()) untested.push_back(contender_title(entry));
  }
  return "ok    " + first.name +
         (untested.empty() ? "" : fmt::format(", but untested under {}", fmt::join(untested, ", ")));
}

std::string check_verdict(const CheckResult& result) {
  const std::vector<std::span<const ScenarioResult>> scenarios = entries_by_scenario(result);
  std::size_t failed = 0;
  std::size_t untested = 0;
  for (const std::span<const ScenarioResult> entries : scenarios) {
    if (!std::ranges::all_of(entries, &ScenarioResult::passed)) {
      ++failed;
    } else if (std::ranges::none_of(entries, &ScenarioResult::tested)) {
      ++untested;
    }
  }
  const std::string all = counted(scenarios.size(), "scenario");
  if (untested == scenarios.size()) return fmt::format("Nothing was tested by {}", all);
  return fmt::format("{} of {} {}{}", failed > 0 ? failed : scenarios.size() - untested, all,
                     failed > 0 ? "FAILED" : "passed",
                     untested > 0 ? fmt::format(" ({} untested)", untested) : "");
}

std::string waste_ratio(std::uint64_t redrawn, std::uint64_t needed) {
  return needed == 0 ? "-" : figure(static_cast<double>(redrawn) / static_cast<double>(needed)) + "×";
}

}  // namespace

std::string checked_on(const Environment& about) {
  return printable(fmt::format("on {}, {}", about.device, about.driver));
}

std::string failure_lines(const Failure& failure) {
  std::string text = fmt::format("      {}\n", failure.message);
  constexpr std::size_t MOST_LISTED = 3;
  for (const FailureImages& images :
       std::span(failure.images).first(std::min(failure.images.size(), MOST_LISTED)))
    text += image_lines(images);
  if (failure.images.size() > MOST_LISTED)
    text += labelled_line("beside them",
                          "pictures of " + counted(failure.images.size() - MOST_LISTED, "more light"));
  return text + labelled_line("reproduce", failure.reproduce) + labelled_line("if intended", failure.approve);
}

std::string scenario_text(std::span<const ScenarioResult> entries, bool explain) {
  std::vector<std::string> failing;
  std::string details;
  std::set<std::string_view> said;
  for (const ScenarioResult& entry : entries) {
    if (!entry.passed()) failing.push_back(contender_title(entry));
    details += entry_failure_lines(entry, said);
  }
  if (explain) details += explanation_lines(entries);
  const std::string& name = entries.front().name;
  return printable(failing.empty() ? scenario_standing(entries) + lateness_remark(entries)
                                   : fmt::format("FAIL  {} under {}", name, fmt::join(failing, ", "))) +
         "\n" + details;
}

Table waste_table(const CheckResult& check) {
  std::vector<std::pair<std::string, Waste>> policies;
  std::map<std::string, AgeSummary> ages;
  // Such a cache would score best by redrawing nothing.
  std::set<std::string> stale;
  for (const ScenarioResult& entry : check.scenarios) {
    if (entry.engine) continue;
    const std::string title = contender_title(entry);
    auto policy = std::ranges::find(policies, title, &std::pair<std::string, Waste>::first);
    if (policy == policies.end()) policy = policies.insert(policy, {title, {}});
    policy->second += entry.waste;
    if (std::ranges::count(entry.failures, "stale", &Failure::kind) > 0) stale.insert(title);
    if (entry.ages) ages[title] += *entry.ages;
  }
  Table table{{"cache", "faces redrawn", "faces changed", "face waste", "texels redrawn", "texels changed",
               "texel waste", "box waste"}};
  if (!ages.empty()) table.headings.insert(table.headings.end(), {"worst age", "mean age"});
  const auto count = [](std::uint64_t value) { return count_figure(static_cast<double>(value)); };
  for (const auto& [title, waste] : policies) {
    const auto score = [missed = stale.contains(title)](std::uint64_t redrawn, std::uint64_t needed) {
      return missed ? "stale" : waste_ratio(redrawn, needed);
    };
    table.rows.push_back({title, count(waste.faces_redrawn), count(waste.faces_changed),
                          score(waste.faces_redrawn, waste.faces_changed), count(waste.texels_redrawn),
                          count(waste.texels_changed), score(waste.texels_redrawn, waste.texels_changed),
                          score(waste.texels_redrawn, waste.texels_bounded)});
    if (!ages.empty())
      table.rows.back().insert(table.rows.back().end(),
                               {worst_age_cell(ages[title]), mean_age_cell(ages[title])});
  }
  return table;
}

std::string check_summary_text(const CheckResult& result) {
  std::string text = fmt::format("\n{}\n", terminal_table(waste_table(result)));
  for (const std::string& line : coverage_lines(result)) text += printable(line) + "\n";
  text += check_verdict(result);
  if (result.shard) text += fmt::format(" in shard {}/{}", result.shard->index, result.shard->count);
  if (!result.blind.empty()) text += fmt::format(" with the fault \"{}\" planted", printable(result.blind));
  return fmt::format("{} {}\n", text, checked_on(result.environment));
}

std::string approval_text(std::span<const Approval> approvals,
                          std::span<const std::filesystem::path> orphans) {
  std::string text;
  const auto list = [&text](std::string_view verb, std::span<const std::filesystem::path> files,
                            std::string_view remark = "") {
    for (const auto& file : files)
      text += fmt::format("{:<9} {}{}\n", verb, printable(file.string()), remark);
    return files.size();
  };
  std::size_t changed = 0;
  std::size_t refused = 0;
  for (const Approval& approval : approvals) {
    changed += list("added", approval.added);
    changed += list("replaced", approval.replaced);
    changed += list("dropped", approval.dropped, ": taken off the manifest");
    refused += list("REFUSED", approval.refused, ": its frame fails the twin");
  }
  list("orphaned", orphans, ": no check reads it, so it can be deleted");
  return text +
         fmt::format("goldens: {} changed, {} refused, {} orphaned\n", changed, refused, orphans.size());
}

std::string fault_list_text(std::span<const FaultDescription> faults) {
  Table table{{"fault", "in", "what it does", "can stale a texel"}, 4};
  for (const FaultDescription& fault : faults) {
    table.rows.push_back({std::string(fault.name), std::string(fault.policy), std::string(fault.description),
                          fault.can_stale ? "yes" : "no"});
  }
  return terminal_table(table);
}

Table selftest_table(const SelftestResult& result) {
  Table table{{"fault", "in", "what it does", "caught by", "how"}, 5};
  for (const auto& [fault, caught] : result.faults) {
    const char* how = caught && caught->by_stale_texel ? "stale texel"
                      : caught && caught->by_promise   ? "promise"
                      : caught && caught->by_golden    ? "golden"
                                                       : "broken expectation";
    table.rows.push_back({std::string(fault.name), std::string(fault.policy), std::string(fault.description),
                          caught ? caught->scenario : "SURVIVED",
                          caught ? fmt::format("{} on frame {}", how, caught->frame) : ""});
  }
  return table;
}

Account selftest_account(const SelftestResult& result) {
  Account account{.suite = "selftest", .environment = result.environment};
  account.summary = "A self-test of " + counted(result.faults.size(), "planted fault");
  account.outcome = fmt::format("The scenarios caught {} of {}.", result.faults.size() - result.survivors(),
                                counted(result.faults.size(), "planted fault"));
  account.passages.push_back({account.outcome, selftest_table(result)});
  for (const std::string& problem : result.unsound)
    account.passages.push_back({"It fails with no fault planted: " + problem});
  return account;
}

std::string selftest_text(const SelftestResult& result) {
  std::string text = terminal_table(selftest_table(result)) + "\n";
  for (const std::string& problem : result.unsound) text += fmt::format("FAIL  {}\n", problem);
  return text + fmt::format("{} of {} faults caught {}\n", result.faults.size() - result.survivors(),
                            result.faults.size(), checked_on(result.environment));
}

std::string diff_text(const DiffResult& result) {
  if (!result.mismatch.empty())
    return fmt::format("FAIL  {}\n{}", result.mismatch, image_lines(result.images));
  if (!result.untested.empty()) return fmt::format("untested  {}\n", result.untested);
  return fmt::format("ok    the depths match; texels forgiven as rasterisation: {}\n", result.forgiven);
}

}  // namespace shadowbench
