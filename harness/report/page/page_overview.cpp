// The page's first screen below the verdict: whether the cache is right and worth having, and what that rests
// on.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/names.hpp"
#include "report/markup.hpp"
#include "report/page/page.hpp"
#include "report/page/page_pictures.hpp"
#include "report/rightness.hpp"
#include "report/sections/advice_report.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/check_coverage.hpp"

namespace shadowbench {
namespace {

/// `tone` is "good", "bad" or "doubt".
std::string answer_card(std::string_view id, std::string_view question, std::string_view tone,
                        std::string_view answer, const std::string& html) {
  return fmt::format(R"(<div class="card" id="{}">{}<p class="answer {}">{}</p>{}</div>)", id,
                     element("h2", question), tone, escaped(answer), html) +
         "\n";
}

std::string rightness_card(const Results& results) {
  const Rightness found = rightness_of(results);
  const char* tone = found.standing == Standing::passed   ? "good"
                     : found.standing == Standing::failed ? "bad"
                                                          : "doubt";
  return answer_card("right", "Is the cache right?", tone, found.answer, element("p", found.reasons));
}

std::string tile(std::string_view name, std::string_view figure_text, std::string_view remark) {
  return fmt::format("<div>{}<dd>{}{}</dd></div>", element("dt", name), element("b", figure_text),
                     escaped(remark));
}

std::string time_tile(const TimeSaved& saved, const Advice& advice) {
  const bool clear = saved.effect == Effect::saves || saved.effect == Effect::loses;
  const bool is_emulated = saved.time == TimeKind::gpu && advice.environment.is_software();
  return tile(
      fmt::format("{} time per frame", time_name(saved.time)),
      clear ? percent(std::abs(saved.share())) + (saved.effect == Effect::saves ? " less" : " more")
            : "No clear change",
      fmt::format("{} instead of {}{}", time_figure(saved.cached.mean), time_figure(saved.uncached.mean),
                  is_emulated ? ", on a software driver and not a GPU" : ""));
}

/// Such as "at about 14 movers".
std::string stopping_words(const MoverLimit& limit) {
  if (!limit.saves_at) return "at once";
  if (limit.next && !limit.noisy) return short_limit_text(limit);
  return (limit.next ? "too noisy to tell above " : "never, up to ") +
         counted(std::llround(*limit.saves_at), "mover");
}

std::string limit_tile(const Advice& advice) {
  if (advice.limits.empty()) return tile("Stops paying", "Not measured", "no sweep of movers was timed");
  // A time that it never saves comes first, and one that it always saves last.
  const auto reach = [](const MoverLimit& limit) {
    return std::tuple(limit.saves_at.has_value(), !limit.next, limit.saves_at);
  };
  const MoverLimit& first = *std::ranges::min_element(advice.limits, {}, reach);
  std::string remark = fmt::format("in {} time", time_name(first.time));
  for (const MoverLimit& other : advice.limits) {
    if (&other != &first)
      remark += fmt::format(". In {} time: {}", time_name(other.time), stopping_words(other));
  }
  std::string where = stopping_words(first);
  where.front() = static_cast<char>(std::toupper(where.front()));
  return tile("Stops paying", where,
              fmt::format("{}. Movers are objects, of {}, that move on every frame", remark,
                          count_figure(advice.swept_casters)));
}

std::string worth_card(const Advice& advice) {
  const char* tone = advice.choice == Choice::cache        ? "good"
                     : advice.choice == Choice::all_failed ? "bad"
                                                           : "doubt";
  const char* start = advice.choice == Choice::cache                                             ? "Yes. "
                      : advice.choice == Choice::no_cache || advice.choice == Choice::all_failed ? "No. "
                                                                                                 : "";
  std::string html;
  if (advice.best) {
    const Candidate& best = advice.candidates[*advice.best];
    html = element(
        "p", fmt::format("The {} cache{}, against redrawing every shadow on every frame, {}:",
                         short_policy_name(best.cache),
                         advice.recommends_cache() ? "" : ", which came closest", advice_situation(advice)));
    html += "<dl class=\"tiles\">";
    for (const TimeSaved& saved : best.times) html += time_tile(saved, advice);
    if (best.times.size() < 2) html += tile("GPU time per frame", "Not measured", "no frame was submitted");
    html += limit_tile(advice) + "</dl>\n";
  } else {
    html = element("p", advice_lines(advice).front().text);
  }
  return answer_card("worth", "Is it worth having?", tone, start + advice_headline(advice), html);
}

void add_distinct(std::vector<std::string>& list, const std::string& text) {
  if (!text.empty() && std::ranges::count(list, text) == 0) list.push_back(text);
}

std::vector<std::string> tested_things(const Results& results) {
  std::vector<std::string> things;
  for (const BenchResult& bench : results.benches) add_distinct(things, "Timings of " + bench_title(bench));
  for (const CheckResult& check : results.checks) {
    auto scenarios = entries_by_scenario(check);
    std::erase_if(scenarios,
                  [](const auto& entries) { return std::ranges::none_of(entries, &ScenarioResult::tested); });
    std::vector<std::string> caches;
    for (const ScenarioResult& entry : check.scenarios) add_distinct(caches, short_policy_name(entry.cache));
    if (scenarios.empty()) continue;
    add_distinct(things, fmt::format("A check of {} under {}",
                                     scenarios.size() == 1 ? scenarios.front().front().name
                                                           : counted(scenarios.size(), "scenario"),
                                     list_text(caches)));
  }
  for (const GateResult& gate : results.gates)
    add_distinct(things,
                 fmt::format("A gate of {} against {}", counted(gate.cases.size(), "case"), gate.against));
  for (const Account& account : results.accounts) things.push_back(account.summary);
  for (const MachineHistory& machine : results.history.machines)
    add_distinct(things, "A history of " + counted(machine.runs.size(), "run"));
  return things;
}

std::vector<std::string> tested_devices(const Results& results) {
  std::vector<std::string> devices;
  const auto add = [&devices](const Environment& about) {
    if (!about.device.empty()) add_distinct(devices, about.device + ", " + about.driver);
  };
  for (const BenchResult& bench : results.benches) add(bench.environment);
  for (const CheckResult& check : results.checks) {
    add(check.environment);
    if (check.engine) add_distinct(devices, check.engine->title() + ", " + check.engine->driver);
  }
  for (const GateResult& gate : results.gates) add(gate.environment);
  for (const Account& account : results.accounts) add(account.environment);
  if (devices.empty() && !results.history.machines.empty())
    devices.push_back(results.history.machines.front().title);
  return devices;
}

std::string fact(std::string_view name, const std::vector<std::string>& values) {
  constexpr std::size_t MOST_VALUES = 5;
  std::string html = element("dt", name);
  for (const std::string& value : std::span(values).first(std::min(values.size(), MOST_VALUES)))
    html += element("dd", value);
  if (values.size() > MOST_VALUES)
    html += element("dd", fmt::format("and {} more", values.size() - MOST_VALUES));
  return values.empty() ? html + "<dd>not recorded</dd>" : html;
}

std::string facts_card(const Results& results) {
  std::vector<RunStamp> stamps = results.stamps;
  if (stamps.empty() && !results.history.machines.empty())
    stamps.push_back(results.history.machines.front().runs.back());
  std::string latest;
  std::vector<std::string> commits;
  for (const RunStamp& stamp : stamps) {
    latest = std::max(latest, stamp.recorded_at);
    add_distinct(commits, short_commit(stamp.commit));
  }
  std::vector<std::string> dates;
  add_distinct(dates, latest.size() < 16
                          ? latest
                          : fmt::format("{} {} UTC", latest.substr(0, 10), latest.substr(11, 5)));
  std::string picture;
  for (const BenchResult& bench : results.benches) {
    if (picture.empty()) picture = scene_picture(bench.picture, "The first frame of " + bench.scene.name);
  }
  return fmt::format("<div class=\"card\" id=\"facts\">{}<dl>{}{}{}{}</dl></div>\n", picture,
                     fact("Tested", tested_things(results)), fact("Device", tested_devices(results)),
                     fact("Date", dates), fact("Commit", commits));
}

}  // namespace

std::string overview(const Results& results, const std::optional<Advice>& advice) {
  return fmt::format(
      "<div class=\"overview\"><div class=\"answers\">{}{}</div>{}</div>\n", rightness_card(results),
      advice
          ? worth_card(*advice)
          : answer_card("worth", "Is it worth having?", "doubt", "Not measured",
                        element("p", "These results hold no timings. The commands run and bench take them.")),
      facts_card(results));
}

}  // namespace shadowbench
