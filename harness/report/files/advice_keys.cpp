// The advice is written and never read: a report works it out again.
#include <fmt/ranges.h>

#include "io/text.hpp"
#include "report/files/result_keys.hpp"
#include "report/sections/advice_report.hpp"

namespace shadowbench {
namespace {

void saved_keys(Keys& keys, TimeSaved& saved) {
  keys.derived("saved_us", saved.us(), ROUNDED);
  keys.derived("saved_share", saved.share(), ROUNDED);
  keys.derived("effect", saved.effect == Effect::saves   ? "saves"
                         : saved.effect == Effect::loses ? "loses"
                                                         : "within_noise");
  keys.derived("cached_us", saved.cached.mean, ROUNDED);
  keys.derived("uncached_us", saved.uncached.mean, ROUNDED);
  if (!saved.cached.dearest || !saved.uncached.dearest) return;
  keys.derived("cached_dearest_us", saved.cached.dearest->us, ROUNDED);
  keys.derived("uncached_dearest_us", saved.uncached.dearest->us, ROUNDED);
}

void candidate_keys(Keys& keys, Candidate& candidate) {
  keys.value("cache", candidate.cache);
  for (const TimeKind time : {TimeKind::cpu, TimeKind::gpu}) {
    std::optional<TimeSaved> saved;
    if (const auto index = static_cast<std::size_t>(time); index < candidate.times.size())
      saved = candidate.times[index];
    keys.object(time == TimeKind::cpu ? "cpu" : "gpu", saved, saved_keys);
  }
  keys.value("policy_bytes", candidate.policy_bytes);
  keys.value("static_layer_bytes", candidate.static_layer_bytes);
  keys.value("failure", candidate.soundness.failure, NULL_IF_EMPTY);
  keys.value("checked_frames", candidate.soundness.frames);
}

void limit_keys(Keys& keys, MoverLimit& limit) {
  keys.derived("time", lower_case(time_name(limit.time)));
  keys.value("saves_at", limit.saves_at, COUNT);
  keys.value("next", limit.next, COUNT);
  keys.value("estimate", limit.estimate, ROUNDED);
  keys.value("noisy", limit.noisy);
}

void share_keys(Keys& keys, RedrawShare& share) {
  keys.value("name", share.name, NULL_IF_EMPTY);
  keys.value("reason", share.reason);
  keys.value("share", share.share, ROUNDED);
}

}  // namespace

void advice_keys(Keys& keys, Advice& advice) {
  constexpr std::size_t MOST_LISTED = 20;
  std::vector<std::string> sentences;
  for (AdviceLine& line : advice_lines(advice)) sentences.push_back(std::move(line.text));
  std::string cache(advice.choice == Choice::no_cache || advice.choice == Choice::all_failed ? UNCACHED_POLICY
                                                                                             : "");
  if (advice.recommends_cache()) cache = advice.candidates[*advice.best].cache;
  keys.value("cache", cache, NULL_IF_EMPTY);
  keys.derived("choice", CHOICE_NAMES.at(static_cast<std::size_t>(advice.choice)));
  keys.value("sentences", sentences);
  keys.value("scene", advice.scene.name);
  keys.value("workload", advice.uncached.workload);
  keys.value("recorder", advice.uncached.recorder);
  keys.derived("software_driver", advice.environment.is_software());
  keys.value("atlas_bytes", advice.atlas_bytes);
  keys.derived("best", advice.best ? advice.candidates[*advice.best].cache : "", NULL_IF_EMPTY);
  keys.object("candidates", advice.candidates, candidate_keys);
  keys.object("break_even", advice.limits, limit_keys);
  for (auto* shares : {&advice.objects, &advice.lights})
    shares->resize(std::min(shares->size(), MOST_LISTED));
  keys.object("objects", advice.objects, share_keys);
  keys.object("lights", advice.lights, share_keys);
}

std::string advice_json(const Results& results) {
  return json_of(advice_of(results),
                 [](Keys& keys, auto& advice) { keys.object("advice", advice, advice_keys); });
}

}  // namespace shadowbench
