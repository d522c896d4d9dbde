// The page's first words: the verdict, and whatever a reader must not miss.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include <fmt/format.h>

#include "io/text.hpp"
#include "report/markup.hpp"
#include "report/page/page.hpp"

namespace shadowbench {
namespace {

std::string link_to(std::string_view id, std::string_view text) {
  return fmt::format(R"(<a href="#{}">{}</a>)", id, escaped(text));
}

/// The first few, and a link to the section that has the rest.
std::string first_items(const std::vector<std::string>& items, std::size_t most, std::string_view section) {
  std::string html;
  for (const std::string& item : std::span(items).first(std::min(items.size(), most)))
    html += "<li>" + item + "</li>\n";
  if (items.size() > most)
    html += "<li>" + link_to(section, fmt::format("and {} more", items.size() - most)) + "</li>\n";
  return html;
}

std::string planted_notice(const Results& results) {
  std::set<std::string> faults;
  for (const CheckResult& check : results.checks) faults.insert(check.blind);
  for (const Account& account : results.accounts) faults.insert(account.blind);
  faults.erase("");
  if (faults.empty()) return "";
  std::vector<std::string> flags(faults.size());
  std::ranges::transform(faults, flags.begin(),
                         [](const std::string& fault) { return element("code", "--blind " + fault); });
  return fmt::format(
      R"(<p class="planted"><b>A fault was planted on purpose</b>, with {}. What it made fail is no fault of the cache.</p>)",
      list_text(flags));
}

/// The cases that moved one way between the same commits.
struct SharedStep {
  std::string first_seen;
  /// The ratio of the new time to the old, and the change in words.
  std::vector<std::pair<double, std::string>> changes;
};

std::string step_sentence(const std::string& commits, bool slower, SharedStep step,
                          const std::string& machine) {
  constexpr std::size_t MOST_NAMED = 2;
  std::ranges::sort(step.changes, std::greater(),
                    [](const auto& change) { return std::abs(std::log(change.first)); });
  std::vector<std::string> named;
  for (const auto& change : std::span(step.changes).first(std::min(step.changes.size(), MOST_NAMED)))
    named.push_back(change.second);
  if (step.changes.size() > MOST_NAMED)
    named.push_back(counted(step.changes.size() - MOST_NAMED, "other case"));
  return fmt::format(
      "<b>{}</b> in commits {}{}", link_to("trends", slower ? "Slower" : "Faster"), element("code", commits),
      escaped(fmt::format(", since {}{}: {}.", step.first_seen.substr(0, 10), machine, list_text(named))));
}

/// The latest first.
std::vector<std::string> step_sentences(const History& history) {
  std::multimap<std::string, std::string, std::greater<>> by_time;
  for (const MachineHistory& machine : history.machines) {
    std::map<std::pair<bool, std::string>, SharedStep, std::greater<>> steps;
    for (const Trend& trend : machine.trends) {
      for (const LastingStep& step : trend.steps) {
        const double ratio = step.after / step.before;
        SharedStep& shared = steps[{ratio > 1, machine.commit_range(trend, step)}];
        shared.first_seen = std::max(shared.first_seen, machine.runs[trend.runs[step.at]].recorded_at);
        shared.changes.emplace_back(ratio, fmt::format("{} by {} ({} to {} of CPU time)", trend.id.name(),
                                                       percent(std::abs(ratio - 1)), time_figure(step.before),
                                                       time_figure(step.after)));
      }
    }
    const std::string where =
        history.machines.size() > 1 ? " on " + machine.title.substr(0, machine.title.find(';')) : "";
    for (const auto& [key, step] : steps)
      by_time.emplace(step.first_seen, step_sentence(key.second, key.first, step, where));
  }
  std::vector<std::string> sentences;
  sentences.reserve(by_time.size());
  for (const auto& [time, sentence] : by_time) sentences.push_back(sentence);
  if (sentences.empty() && !history.machines.empty()) {
    const std::size_t runs = history.machines.front().runs.size();
    sentences.push_back(
        link_to("trends", fmt::format("No lasting change in speed shows in {}.", counted(runs, "run"))));
  }
  return sentences;
}

std::string group_item(const FailureGroup& group, std::size_t position) {
  const FailureCase& first = group.cases.front();
  std::string example = first.name;
  if (first.caches.empty())
    example += ": " + first.failure.message.substr(0, first.failure.message.find('\n'));
  if (group.cases.size() > 1)
    example += fmt::format(" and {} more", count_figure(static_cast<double>(group.cases.size() - 1)));
  return fmt::format("<b>{}</b>: {}", link_to(group_id(position), group.title), escaped(example));
}

}  // namespace

std::string verdict_banner(const Results& results, std::span<const FailureGroup> groups) {
  constexpr std::size_t MOST_GROUPS = 24;
  constexpr std::size_t MOST_OF_A_KIND = 4;
  const std::vector<Finding> all = findings(results);
  std::vector<std::string> failed;
  failed.reserve(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group)
    failed.push_back(group_item(groups[group], group));
  std::vector<std::string> gated;
  std::vector<std::string> doubts;
  for (const Finding& finding : troubles(all)) {
    if (finding.suite == "gate") {
      gated.push_back(
          fmt::format("<b>{}</b> {}", link_to("gate", finding.name), escaped(finding.headline())));
    } else if (finding.standing != Standing::failed) {
      doubts.push_back(element("b", finding.name) + " " + escaped(finding.headline()));
    }
  }
  std::vector<std::string> skipped;
  skipped.reserve(results.history.skipped.size());
  for (const std::string& damage : results.history.skipped) skipped.push_back(escaped("Skipped " + damage));
  return fmt::format(
      "<header id=\"verdict\" class=\"{}\">{}{}<ul class=\"groups\">{}</ul><ul>{}{}{}{}</ul></header>\n",
      standing_name(overall_standing(all)), element("h1", verdict_line(all)), planted_notice(results),
      first_items(failed, MOST_GROUPS, "failures"), first_items(gated, MOST_OF_A_KIND, "gate"),
      first_items(step_sentences(results.history), MOST_OF_A_KIND, "trends"),
      first_items(doubts, MOST_OF_A_KIND, "coverage"), first_items(skipped, MOST_OF_A_KIND, "trends"));
}

}  // namespace shadowbench
