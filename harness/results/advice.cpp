#include "results/advice.hpp"

#include <algorithm>

#include "results/advice_evidence.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t DRAWS_COUNTER = 0;
constexpr std::size_t TEXELS_COUNTER = 2;
static_assert(COUNTER_NAMES[DRAWS_COUNTER] == "draws" && COUNTER_NAMES[TEXELS_COUNTER] == "texels");

/// Any cache wins on a still scene, which therefore says nothing of which to use.
std::string telling_workload(const BenchResult& bench) {
  for (const CaseResult& row : bench.cases) {
    if (!row.id.is_uncached() && row.counters[TEXELS_COUNTER] > 0) return row.id.workload;
  }
  return bench.cases.empty() ? bench.errors.front().id.workload : bench.cases.front().id.workload;
}

/// `indirect` if it was timed, since a cache that beats only the dearer recorder is not needed.
CaseId uncached_case(const BenchResult& bench) {
  CaseId id{telling_workload(bench), std::string(UNCACHED_POLICY), "direct"};
  for (const CaseResult& row : bench.cases) {
    if (!row.id.is_uncached() && row.id.recorder != "direct") id.recorder = row.id.recorder;
  }
  return id;
}

void add_figures(Candidate& candidate, const CaseResult& row, const CaseResult& uncached) {
  if (uncached.counters[TEXELS_COUNTER] == 0) return;
  for (const TimeKind time : {TimeKind::cpu, TimeKind::gpu}) {
    const TimeSummary* with = row.times(time);
    const TimeSummary* without = uncached.times(time);
    if (with == nullptr || without == nullptr || without->mean <= 0) break;
    candidate.times.push_back({time, *with, *without, effect_of(*with, *without)});
  }
  candidate.policy_bytes = row.policy_bytes;
  candidate.static_layer_bytes = row.static_layer_bytes;
  const auto share = [&](std::size_t counter) {
    return uncached.counters.at(counter) > 0 ? row.counters.at(counter) / uncached.counters.at(counter) : 0;
  };
  candidate.share_of_draws = share(DRAWS_COUNTER);
  candidate.share_of_texels = share(TEXELS_COUNTER);
}

void add_candidates(Advice& advice, const BenchResult& bench, const Evidence& evidence) {
  const CaseResult* uncached = bench.find(advice.uncached);
  if (uncached != nullptr) advice.atlas_bytes = uncached->atlas_bytes;
  const auto add = [&](const CaseId& id) {
    if (id.is_uncached() || std::ranges::count(advice.candidates, id.cache, &Candidate::cache) > 0) return;
    Candidate candidate{id.cache};
    candidate.soundness = soundness_of(id.cache, advice, evidence);
    const CaseResult* row = bench.find({advice.uncached.workload, id.cache, advice.uncached.recorder});
    if (row != nullptr && uncached != nullptr) add_figures(candidate, *row, *uncached);
    advice.candidates.push_back(std::move(candidate));
  };
  for (const CaseResult& row : bench.cases) add(row.id);
  for (const FailedCase& failed : bench.errors) add(failed.id);
}

class Chooser {
 public:
  explicit Chooser(Advice& advice) : advice_(advice) {}

  void choose() {
    const std::vector<Candidate>& all = advice_.candidates;
    advice_.best = best_of([](const Candidate&) { return true; });
    if (!advice_.best) {
      const auto failed = [](const Candidate& one) { return !one.soundness.failure.empty(); };
      advice_.choice =
          !all.empty() && std::ranges::all_of(all, failed) ? Choice::all_failed : Choice::not_measured;
      return;
    }
    const auto pays = [this](const Candidate& one) { return one.has(Effect::saves) && gain(one) > 0; };
    const std::optional<std::size_t> paying = best_of(pays);
    if (!paying) {
      const Candidate& best = all[*advice_.best];
      advice_.choice = best.has(Effect::noisy) && gain(best) > 0 ? Choice::too_noisy : Choice::no_cache;
      return;
    }
    const std::optional<std::size_t> smaller =
        best_of([&](const Candidate& one) { return pays(one) && one.static_layer_bytes == 0; });
    advice_.best = smaller && !earns_static_layer(all[*paying], all[*smaller]) ? smaller : paying;
    advice_.choice = all[*advice_.best].has(Effect::loses) ? Choice::trade_off : Choice::cache;
  }

 private:
  /// A software driver's microseconds of rasterising would drown those of the CPU, so there shares are added.
  [[nodiscard]] double gain(const Candidate& candidate) const {
    double sum = 0;
    for (const TimeSaved& saved : candidate.times)
      sum += advice_.environment.is_software() ? saved.share() : saved.us();
    return sum;
  }

  template <class Test>
  [[nodiscard]] std::optional<std::size_t> best_of(const Test& admits) const {
    const std::vector<Candidate>& all = advice_.candidates;
    std::optional<std::size_t> best;
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (all[index].is_usable() && admits(all[index]) && (!best || gain(all[index]) > gain(all[*best])))
        best = index;
    }
    return best;
  }

  /// A second atlas must clearly save another twentieth of the uncached time.
  static bool earns_static_layer(const Candidate& larger, const Candidate& smaller) {
    constexpr double LEAST_FURTHER_SHARE = 0.05;
    for (std::size_t time = 0; time < std::min(larger.times.size(), smaller.times.size()); ++time) {
      const TimeSaved& with = larger.times[time];
      const TimeSaved& without = smaller.times[time];
      if (is_clearly_quicker(with.cached, without.cached) &&
          with.share() - without.share() >= LEAST_FURTHER_SHARE)
        return true;
    }
    return false;
  }

  Advice& advice_;
};

}  // namespace

bool Candidate::has(Effect effect) const {
  return std::ranges::count(times, effect, &TimeSaved::effect) > 0;
}

Advice advise(const BenchResult& bench, const Evidence& evidence) {
  Advice advice;
  advice.uncached = uncached_case(bench);
  advice.scene = bench.scene_of(advice.uncached);
  advice.environment = bench.environment;
  if (advice.plays_own_frames()) advice.unplayed_frames = bench.unplayed_frames;
  add_candidates(advice, bench, evidence);
  Chooser(advice).choose();
  add_mover_limits(advice, evidence);
  add_redraw_shares(advice, evidence);
  return advice;
}

}  // namespace shadowbench
