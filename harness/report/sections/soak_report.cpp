#include "report/sections/soak_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <shadow_cache/policy.hpp>

#include "io/names.hpp"
#include "io/text.hpp"
#include "report/sections/age_report.hpp"
#include "report/sections/check_coverage.hpp"
#include "report/sections/check_report.hpp"
#include "report/table.hpp"
#include "report/uncached_views.hpp"

namespace shadowbench {
namespace {

std::string soak_count(std::uint64_t count) {
  return count_figure(static_cast<double>(count));
}

std::string soak_share(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? "-"
                    : fmt::format("{:.1f}%", 100 * static_cast<double>(part) / static_cast<double>(whole));
}

Table soak_table(const SoakResult& result) {
  Table table{{"cache", "recorder", "frames reused", "texels redrawn", "partial redraws", "restores",
               "most bytes kept"},
              2};
  const bool has_ages = !result.entries.empty() && result.entries.front().ages;
  if (has_ages) table.headings.insert(table.headings.end(), {"worst age", "mean age"});
  for (const SoakEntry& entry : result.entries) {
    table.rows.push_back({entry.cache, entry.recorder, soak_share(entry.frames_reused, result.frames),
                          soak_share(entry.texels_redrawn, result.texels), soak_count(entry.partial_redraws),
                          soak_count(entry.restores), soak_count(entry.policy_bytes)});
    if (has_ages)
      table.rows.back().insert(table.rows.back().end(),
                               {worst_age_cell(entry.ages), mean_age_cell(entry.ages)});
  }
  return table;
}

Table tactic_table(TacticCounts counts) {
  Table table{{"tactic", "frames"}};
  for (const std::string_view from : shadow_cache::TACTIC_NAMES) {
    table.headings.emplace_back(from);
    std::vector<std::string> row = {std::string(from), soak_count(counts.frames[std::string(from)])};
    for (const std::string_view to : shadow_cache::TACTIC_NAMES)
      row.push_back(from == to ? "-" : soak_count(counts.changes[row.front()][std::string(to)]));
    table.rows.push_back(std::move(row));
  }
  return table;
}

/// Entries with the same counts share a table.
Passages tactic_passages(const SoakResult& result) {
  Passages passages;
  for (const SoakEntry& first : result.entries) {
    if (first.tactics.frames.empty() ||
        &*std::ranges::find(result.entries, first.tactics, &SoakEntry::tactics) != &first)
      continue;
    std::vector<std::string> caches;
    for (const SoakEntry& entry : result.entries) {
      if (entry.tactics == first.tactics) caches.push_back(printable(entry.cache));
    }
    caches.erase(std::unique(caches.begin(), caches.end()), caches.end());
    passages.push_back(
        {fmt::format("{}: the frames with a light under each tactic, and with one going from that to another",
                     fmt::join(caches, ", ")),
         tactic_table(first.tactics)});
  }
  return passages;
}

std::string soak_tactics_text(const SoakResult& result) {
  std::string text;
  for (const Passage& passage : tactic_passages(result))
    text += fmt::format("{}\n{}\n", passage.text, terminal_table(passage.table));
  return text;
}

std::string soak_memory_line(const SoakResult& result) {
  const auto megabytes_after = [&result](std::uint64_t quarters) {
    const auto sample =
        std::ranges::lower_bound(result.memory, result.frames * quarters / 4, {}, &SoakSample::frames);
    return static_cast<double>(sample->resident_bytes) / 1e6;
  };
  return fmt::format("resident memory after each quarter: {:.1f}, {:.1f}, {:.1f}, {:.1f} MB\n",
                     megabytes_after(1), megabytes_after(2), megabytes_after(3), megabytes_after(4));
}

std::string soak_case_text(const SoakCase& saved) {
  return fmt::format("{} ({}, {}, {})", printable(saved.file), counted(saved.objects, "object"),
                     counted(saved.steps, "step"), counted(saved.frames, "frame"));
}

std::string soak_coverage_text(const SoakResult& result) {
  if (result.scene.empty()) {
    const auto kinds = std::ranges::count_if(result.edits, [](const auto& kind) { return kind.second > 0; });
    return fmt::format("tested: {}, {} of {} kinds of edit\n", counted(result.frames, "frame"), kinds,
                       result.edits.size());
  }
  return fmt::format("tested: {}, {}\nedits that changed a map: {}\n", counted(result.frames, "frame"),
                     counted(result.changed_faces, "changed face"), edit_kinds_text(result.edits));
}

std::string soak_verdict_text(const SoakResult& result) {
  if (result.failure) return soak_failure_text(*result.failure);
  if (!result.untested.empty()) return fmt::format("untested  {}\n", result.untested);
  const bool late = std::ranges::any_of(
      result.entries, [](const SoakEntry& entry) { return entry.ages && entry.ages->worst > 0; });
  std::string text;
  for (const std::string& line :
       uncached_view_lines(result.entries, [](const SoakEntry& entry) { return entry.cache; }))
    text += line + "\n";
  return text + soak_coverage_text(result) +
         (late ? "ok    no stale texel past its allowed age\n" : "ok    no stale texel\n");
}

}  // namespace

Account soak_account(const SoakResult& result, const Environment& environment) {
  Account account{.suite = "soak", .environment = environment, .blind = result.blind};
  account.summary = fmt::format("A soak of {} in {}, seed {}", counted(result.frames, "frame"),
                                result.scene.empty() ? "invented scenes" : result.scene, result.seed);
  std::vector<std::string> caches;
  caches.reserve(result.entries.size());
  for (const SoakEntry& entry : result.entries) caches.push_back(short_policy_name(entry.cache));
  caches.erase(std::unique(caches.begin(), caches.end()), caches.end());
  if (result.engine) caches.push_back(result.engine->info.title());
  const bool late = std::ranges::any_of(
      result.entries, [](const SoakEntry& entry) { return entry.ages && entry.ages->worst > 0; });
  if (result.failure) {
    account.failure = result.failure->detail;
    account.failed_cache = result.failure->cache;
    account.outcome =
        fmt::format("{} failed a soak of random edits.", short_policy_name(result.failure->cache));
    account.passages.push_back(
        {fmt::format("Episode {} failed, and was shrunk to {}.", result.failure->episode,
                     soak_case_text(result.failure->shrunk))});
  } else if (result.untested.empty()) {
    account.outcome = fmt::format("A soak of {} of random edits found no stale shadow{}{}.",
                                  counted(result.frames, "frame"), late ? " past its allowed age" : "",
                                  caches.empty() ? "" : " under " + list_text(caches));
  } else {
    account.passages.push_back({"It tested nothing: " + result.untested});
  }
  account.passages.push_back({fmt::format("Seed {}, {}, {} s.", result.seed,
                                          counted(result.episodes, "episode"), figure(result.seconds)),
                              soak_table(result)});
  account.passages.push_back({"Edits played: " + edit_kinds_text(result.edits)});
  std::ranges::move(tactic_passages(result), std::back_inserter(account.passages));
  return account;
}

std::string soak_failure_text(const SoakFailure& failure) {
  std::string text = fmt::format(
      "FAIL  episode {} under {}\n      played as {}\n      shrunk to {} in {}{}\n", failure.episode,
      printable(failure.cache), soak_case_text(failure.original), soak_case_text(failure.shrunk),
      counted(failure.trials, "trial"), failure.minimal ? "" : ", when --shrink-seconds ran out");
  if (!failure.confirmed)
    text += "      check passes that file, so the failure depends on more than the scenario\n";
  return text + failure_lines(failure.detail);
}

std::string soak_text(const SoakResult& result, const Environment& environment) {
  if (result.frames == 0) return soak_verdict_text(result);
  std::uint64_t edits = 0;
  for (const auto& [kind, count] : result.edits) edits += count;
  return fmt::format("seed {}: {} with {} in {}, {} s, {} frames a second\n{}\n\n{}\n{}{}{}", result.seed,
                     counted(result.frames, "frame"), counted(edits, "edit"),
                     counted(result.episodes, "episode"), figure(result.seconds),
                     figure(result.frames_per_second()), checked_on(environment),
                     terminal_table(soak_table(result)), soak_tactics_text(result), soak_memory_line(result),
                     soak_verdict_text(result));
}

}  // namespace shadowbench
