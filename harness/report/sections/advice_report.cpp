#include "report/sections/advice_report.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/table.hpp"
#include "results/sweep_curves.hpp"

namespace shadowbench {
namespace {

/// "CPU", "GPU" or "CPU and GPU". Empty if neither time has the effect.
std::string times_with(const Candidate& candidate, Effect effect) {
  std::vector<std::string> names;
  for (const TimeSaved& saved : candidate.times) {
    if (saved.effect == effect) names.emplace_back(time_name(saved.time));
  }
  return list_text(names);
}

/// Such as "CPU -57%, GPU -93%".
std::string changes_text(const Candidate& candidate) {
  std::vector<std::string> parts;
  parts.reserve(candidate.times.size());
  for (const TimeSaved& saved : candidate.times)
    parts.push_back(fmt::format("{} {}{}", time_name(saved.time), saved.us() < 0 ? "+" : "-",
                                percent(std::abs(saved.share()))));
  return fmt::to_string(fmt::join(parts, ", "));
}

bool beats_in_some_time(const Candidate& quick, const Candidate& slow) {
  for (std::size_t time = 0; time < std::min(quick.times.size(), slow.times.size()); ++time) {
    if (is_clearly_quicker(quick.times[time].cached, slow.times[time].cached)) return true;
  }
  return false;
}

std::string rival_clause(const Candidate& rival, const Candidate& pick) {
  const bool quicker = beats_in_some_time(rival, pick);
  const bool slower = beats_in_some_time(pick, rival);
  const char* relation = quicker == slower
                             ? (quicker ? "trades one time for the other" : "is within noise of it")
                         : slower                       ? "does worse"
                         : rival.static_layer_bytes > 0 ? "is only a little quicker"
                                                        : "is quicker in one time";
  return fmt::format("{} {} ({}){}", rival.cache, relation, changes_text(rival),
                     rival.static_layer_bytes > pick.static_layer_bytes
                         ? fmt::format(" and needs {} more", bytes_figure(rival.static_layer_bytes))
                         : "");
}

/// What to use in place of the pick where the time that it loses is the one that matters.
std::string alternative_to(const Advice& advice, const Candidate& pick) {
  const auto lost = static_cast<std::size_t>(
      std::ranges::find(pick.times, Effect::loses, &TimeSaved::effect) - pick.times.begin());
  const Candidate* best = nullptr;
  for (const Candidate& other : advice.candidates) {
    if (!other.is_usable() || lost >= other.times.size() || other.times[lost].effect != Effect::saves)
      continue;
    if (best == nullptr || other.times[lost].us() > best->times[lost].us()) best = &other;
  }
  return best != nullptr ? best->cache : "no cache";
}

std::string reason_text(const Advice& advice) {
  if (advice.choice == Choice::all_failed) return "every cache that was tried failed.";
  if (advice.choice == Choice::not_measured) {
    return "it needs times of both none and a cache, as in --cache none,precise, on a scene in which a light "
           "has a map.";
  }
  const Candidate& best = advice.candidates[*advice.best];
  const std::string where = advice_situation(advice);
  const std::string saves = times_with(best, Effect::saves);
  const std::string loses = times_with(best, Effect::loses);
  switch (advice.choice) {
    case Choice::cache:
      return fmt::format("{}, it saves {} time against no cache ({}).", where, saves, changes_text(best));
    case Choice::trade_off:
      return fmt::format("{}, it saves {} time and costs {} time ({}). If the {} limits your frame, use {}.",
                         where, saves, loses, changes_text(best), loses, alternative_to(advice, best));
    case Choice::too_noisy:
      return fmt::format(
          "{}, {} may save time ({}), but that is within the noise. Run again on an idle machine, or raise "
          "--seconds.",
          where, best.cache, changes_text(best));
    default:
      return fmt::format("{}, even the best, {}, {} ({}).", where, best.cache,
                         loses.empty() ? "is within noise of no cache"
                         : saves.empty()
                             ? fmt::format("costs more {} time", loses)
                             : fmt::format("costs more {} time than it saves of {} time", loses, saves),
                         changes_text(best));
  }
}

std::string choice_sentences(const Advice& advice) {
  std::string text = advice_headline(advice) + ": " + reason_text(advice);
  if (advice.recommends_cache()) {
    const Candidate& pick = advice.candidates[*advice.best];
    std::vector<std::string> rivals;
    for (const Candidate& rival : advice.candidates) {
      if (&rival != &pick && rival.is_usable()) rivals.push_back(rival_clause(rival, pick));
    }
    if (!rivals.empty()) text += fmt::format(" Of the others, {}.", fmt::join(rivals, "; "));
  }
  if (advice.scene.sun && !advice.scene.sun->camera_moves)
    text += " The camera stood still; one that moves makes a cache redraw more of the sun's cascades.";
  if (advice.unplayed_frames > 0)
    text += fmt::format(" The last {} were not timed.", counted(advice.unplayed_frames, "frame"));
  return text;
}

std::string time_sentences(const Candidate& best, const TimeSaved& saved) {
  const std::string means =
      fmt::format("{} instead of {}", time_figure(saved.cached.mean), time_figure(saved.uncached.mean));
  const std::string amount = time_figure(std::abs(saved.us()));
  const std::string_view time = time_name(saved.time);
  std::string text =
      saved.effect == Effect::saves
          ? fmt::format("{} saves {} of {} time per frame: {}.", best.cache, amount, time, means)
      : saved.effect == Effect::loses
          ? fmt::format("{} costs {} more {} time per frame: {}.", best.cache, amount, time, means)
          : fmt::format(
                "{} takes {} of {} time per frame instead of {}, a difference that is within the noise.",
                best.cache, time_figure(saved.cached.mean), time, time_figure(saved.uncached.mean));
  if (saved.cached.dearest && saved.uncached.dearest) {
    text += fmt::format(" Its dearest frame, frame {}, takes {}; that of no cache takes {}.",
                        saved.cached.dearest->frame, time_figure(saved.cached.dearest->us),
                        time_figure(saved.uncached.dearest->us));
  }
  return text;
}

std::string cpu_sentences(const Advice& advice, const Candidate& best) {
  const Environment& about = advice.environment;
  std::string text = time_sentences(best, best.times.front());
  if (about.validation) return text + " Validation was on, which distorts CPU times.";
  if (!about.build_type.starts_with("Rel") || about.build_type.find('+') != std::string::npos)
    text += " This is not a release build, which distorts CPU times.";
  return text;
}

std::string gpu_sentences(const Advice& advice, const Candidate& best) {
  const std::string counts = fmt::format("it redraws {} of the texels and {} of the meshes",
                                         percent(best.share_of_texels), percent(best.share_of_draws));
  if (best.times.size() < 2)
    return fmt::format("GPU time was not measured, as no frame was submitted; {}.", counts);
  std::string text = time_sentences(best, best.times.back());
  if (advice.environment.is_software())
    text += fmt::format(" These are a software driver's times, and not a GPU's; on any device, {}.", counts);
  return text;
}

std::string memory_sentence(const Advice& advice, const Candidate& best) {
  std::string text =
      best.policy_bytes > 0
          ? fmt::format("{} keeps {} of CPU memory", best.cache, bytes_figure(best.policy_bytes))
          : fmt::format("{} does not say how much CPU memory it keeps", best.cache);
  if (advice.atlas_bytes == 0) return text + ".";
  return text + fmt::format(". The atlases take {} with or without it, and it adds {}.",
                            bytes_figure(advice.atlas_bytes),
                            best.static_layer_bytes > 0
                                ? "a static layer of " + bytes_figure(best.static_layer_bytes)
                                : "none");
}

std::string break_even_sentence(const Advice& advice, const Candidate& best) {
  if (advice.limits.empty()) return "There is no break-even, as no sweep of movers was timed on this scene.";
  std::vector<std::string> clauses;
  for (const MoverLimit& limit : advice.limits) {
    const std::string_view time = time_name(limit.time);
    clauses.push_back(
        !limit.saves_at ? fmt::format("shows no saving of {} time with any number of movers", time)
        : limit.noisy
            ? fmt::format("saves {} time with {} (with more, the times were too noisy to judge)", time,
                          *limit.saves_at > 0 ? "up to " + counted(std::llround(*limit.saves_at), "mover")
                                              : "no mover")
        : !limit.next ? fmt::format("still saves {} time with {}", time,
                                    counted(std::llround(*limit.saves_at), "mover"))
                      : fmt::format("stops saving {} time {}", time, limit_text(limit)));
  }
  const bool is_file = advice.is_of_file();
  return fmt::format(
      "{} {}, of the {}{}.{}", best.cache, fmt::join(clauses, ", and "),
      counted(advice.swept_casters, "object"), is_file ? " that the lights see" : " in the scene",
      advice.sweep_record_only ? " That sweep submitted no frames, so it has no GPU time." : "");
}

std::string shares_text(std::span<const RedrawShare> shares, bool with_reasons) {
  constexpr std::size_t MOST_NAMED = 3;
  std::vector<std::string> parts;
  for (const RedrawShare& one : shares.first(std::min(shares.size(), MOST_NAMED))) {
    parts.push_back(one.name.empty() ? fmt::format("{} ({}, no one object)", one.reason, percent(one.share))
                                     : fmt::format("{} ({}{})", in_quotes(one.name), percent(one.share),
                                                   with_reasons ? ", " + one.reason : ""));
  }
  return list_text(parts);
}

std::string soundness_sentence(const std::vector<std::string>& caches, const Soundness& checked) {
  const std::string names = list_text(caches);
  const char* was = caches.size() == 1 ? "was" : "were";
  if (checked.scenarios == 0) {
    return fmt::format("Whether {} {} ever wrong was not tested: {}.", names,
                       caches.size() == 1 ? "is" : "are",
                       checked.untested.empty() ? "these results hold no check" : checked.untested);
  }
  return fmt::format(
      "{} {} never wrong {}: {} matched an uncached redraw{}{}.", names, was,
      checked.only_this_scene ? "here" : "in " + counted(checked.scenarios, "scenario"),
      counted(checked.frames, "frame"),
      checked.worst_age > 0
          ? fmt::format(" (at most {} late, where that was allowed)", counted(checked.worst_age, "frame"))
          : "",
      checked.stirred_frames > 0 ? fmt::format(", {} of them with edits added to test that",
                                               count_figure(static_cast<double>(checked.stirred_frames)))
                                 : "");
}

/// Caches of which the same can be said share a sentence.
std::string soundness_sentences(const Advice& advice) {
  std::vector<std::string> sentences;
  std::vector<std::pair<Soundness, std::vector<std::string>>> alike;
  for (const Candidate& candidate : advice.candidates) {
    const Soundness& own = candidate.soundness;
    if (!own.failure.empty()) {
      sentences.push_back(fmt::format("Do not use {}, which failed: {}.", candidate.cache, own.failure));
      continue;
    }
    auto group = std::ranges::find(alike, own, [](const auto& one) -> const Soundness& { return one.first; });
    if (group == alike.end()) group = alike.insert(group, {own, {}});
    group->second.push_back(candidate.cache);
  }
  for (const auto& [soundness, caches] : alike) sentences.push_back(soundness_sentence(caches, soundness));
  return fmt::to_string(fmt::join(sentences, " "));
}

}  // namespace

std::optional<Advice> advice_of(const Results& results) {
  if (results.benches.empty() ||
      results.benches.front().cases.size() + results.benches.front().errors.size() == 0)
    return std::nullopt;
  Evidence evidence{.checks = results.checks};
  for (const auto* group : {&results.benches, &results.scaling}) {
    for (const BenchResult& bench : *group) evidence.benches.push_back(&bench);
  }
  for (const Account& account : results.accounts) {
    if (account.failure)
      evidence.failures.push_back({{"", account.failed_cache}, "in a soak, " + account.failure->message});
  }
  return advise(results.benches.front(), evidence);
}

std::string advice_situation(const Advice& advice) {
  const std::string name = in_quotes(advice.scene.name);
  if (advice.plays_own_frames()) return fmt::format("as {} plays", name);
  const std::string& workload = advice.uncached.workload;
  if (workload == "still") return fmt::format("in {} with nothing moving", name);
  std::string motion = workload == "all_moving" ? "everything moving" : workload;
  std::ranges::replace(motion, '_', ' ');
  return fmt::format("in {} with {}", name, motion);
}

std::string advice_headline(const Advice& advice) {
  switch (advice.choice) {
    case Choice::cache:
      return "Use " + advice.candidates[*advice.best].cache;
    case Choice::trade_off: {
      const Candidate& pick = advice.candidates[*advice.best];
      return fmt::format("Use {} if the {} limits your frame", pick.cache, times_with(pick, Effect::saves));
    }
    case Choice::too_noisy:
      return "Too noisy to choose";
    case Choice::not_measured:
      return "No advice";
    default:
      return "Use no cache";
  }
}

std::string limit_text(const MoverLimit& limit) {
  const double saves_at = limit.saves_at.value();
  const double next = limit.next.value();
  if (const auto about = limit.estimate ? named_estimate(*limit.estimate, saves_at, next) : std::nullopt) {
    return fmt::format("at about {} ({})", counted(std::llround(*about), "mover"),
                       *limit.estimate > next
                           ? "within noise from " + count_figure(next)
                           : fmt::format("between {} and {}", count_figure(saves_at), count_figure(next)));
  }
  if (next == saves_at + 1) return "at " + counted(std::llround(next), "mover");
  return fmt::format("between {} and {}", count_figure(saves_at), counted(std::llround(next), "mover"));
}

std::string short_limit_text(const MoverLimit& limit) {
  const std::string text = limit_text(limit);
  return text.substr(0, text.find(" ("));
}

std::vector<AdviceLine> advice_lines(const Advice& advice) {
  std::vector<AdviceLine> lines = {{"Policy", choice_sentences(advice)}};
  if (advice.best) {
    const Candidate& best = advice.candidates[*advice.best];
    lines.push_back({"CPU time", cpu_sentences(advice, best)});
    lines.push_back({"GPU time", gpu_sentences(advice, best)});
    lines.push_back({"Memory", memory_sentence(advice, best)});
    lines.push_back({"Break-even", break_even_sentence(advice, best)});
  }
  if (!advice.objects.empty()) {
    lines.push_back(
        {"Objects", fmt::format("Of the texels that {} redraws, the largest shares are due to {}.",
                                advice.blamed_by, shares_text(advice.objects, true))});
    lines.push_back({"Lights", fmt::format("By light, the largest shares are in the maps of {}.",
                                           shares_text(advice.lights, false))});
  } else if (!advice.blamed_by.empty()) {
    lines.push_back(
        {"Objects",
         fmt::format("Nothing in {} causes a redraw by itself: no animation changes what a light sees.",
                     in_quotes(advice.scene.name))});
  }
  if (!advice.candidates.empty()) lines.push_back({"Correctness", soundness_sentences(advice)});
  return lines;
}

}  // namespace shadowbench
