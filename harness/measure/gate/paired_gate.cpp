#include "measure/gate/paired_gate.hpp"

#include <sched.h>
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/names.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "measure/case_filter.hpp"
#include "measure/environment.hpp"

namespace shadowbench {
namespace {

constexpr double ERROR_RATE = 0.025;
/// Short enough that both sides meet the same state of the machine.
constexpr double TURN_US = 600;
constexpr std::uint32_t TURNS_EACH = 12;
constexpr std::size_t OURS = 0;
constexpr std::size_t THEIRS = 1;

using WorkerPair = std::array<std::unique_ptr<GateWorker>, 2>;

/// One value for each pair of processes.
struct PairedSamples {
  std::vector<double> ratios;
  std::array<std::vector<double>, 2> times_us;

  void add(double ratio, double ours_us, double theirs_us) {
    ratios.push_back(ratio);
    times_us[OURS].push_back(ours_us);
    times_us[THEIRS].push_back(theirs_us);
  }
  void add(const std::array<double, 2>& us) { add(us[OURS] / us[THEIRS], us[OURS], us[THEIRS]); }
};

/// A case that both sides offer.
struct Comparison {
  GateCase result;
  std::array<std::size_t, 2> offered{};
  std::uint32_t script_frames = 0;
  double budget = 0;
  /// Of the median frame, or of a script's mean one.
  PairedSamples usual;
  PairedSamples dearest;
};

void sample_turns(Comparison& comparison, const WorkerPair& workers, std::size_t first, double added_work) {
  TurnRequest request{.core = sched_getcpu(), .untimed = 2, .timed = 2};
  double frame_us = 0;
  for (const std::size_t side : {first, 1 - first})
    frame_us += workers.at(side)->take_turn(request).frame_us / 2;
  request.timed = static_cast<std::uint32_t>(std::clamp(TURN_US / frame_us, 3.0, 100.0));
  request.untimed = std::max(request.timed / 4, 1U);

  PairedSamples turns;
  for (std::uint32_t turn = 0; turn < TURNS_EACH; ++turn, first = 1 - first) {
    std::array<double, 2> us{};
    for (const std::size_t side : {first, 1 - first}) {
      request.added_work = side == OURS ? added_work : 0;
      us.at(side) = workers.at(side)->take_turn(request).median_us;
    }
    turns.add(us);
  }
  comparison.usual.add(median(turns.ratios), median(turns.times_us[OURS]), median(turns.times_us[THEIRS]));
}

/// Asks for one frame at a time, since the median of one is that frame's time, and every release gives a
/// median.
void sample_passes(Comparison& comparison, const WorkerPair& workers, std::size_t first, double added_work) {
  constexpr std::uint32_t FRAMES_A_TURN = 8;
  constexpr std::uint32_t PASSES_AT_LEAST = 3;
  constexpr double PASSES_US = 200'000;
  const std::uint32_t frames = comparison.script_frames;
  TurnRequest request{.core = sched_getcpu()};
  std::array<std::vector<double>, 2> samples;
  double spent_us = 0;
  for (std::uint32_t pass = 0; pass < PASSES_AT_LEAST || (pass < TURNS_EACH && spent_us < PASSES_US);
       ++pass) {
    for (std::uint32_t played = 0; played < frames; played += FRAMES_A_TURN) {
      const std::size_t leader = (first + pass + played / FRAMES_A_TURN) % 2;
      for (const std::size_t side : {leader, 1 - leader}) {
        request.added_work = side == OURS ? added_work : 0;
        for (std::uint32_t frame = played; frame < std::min(played + FRAMES_A_TURN, frames); ++frame) {
          const TurnTimes times = workers.at(side)->take_turn(request);
          samples.at(side).push_back(times.median_us);
          spent_us += times.frame_us;
        }
      }
    }
  }
  std::array<double, 2> mean{};
  std::array<double, 2> dearest{};
  for (const std::size_t side : {OURS, THEIRS}) {
    const std::vector<double> usual = usual_frame_times(samples.at(side), frames);
    mean.at(side) = std::accumulate(usual.begin(), usual.end(), 0.0) / frames;
    dearest.at(side) = std::ranges::max(usual);
  }
  comparison.usual.add(mean);
  comparison.dearest.add(dearest);
}

void sample_pair(Comparison& comparison, const WorkerPair& workers, std::size_t first, double added_work) {
  for (const std::size_t side : {first, 1 - first}) workers.at(side)->open(comparison.offered.at(side));
  for (const auto& worker : workers) worker->await_open();
  (comparison.script_frames > 0 ? sample_passes : sample_turns)(comparison, workers, first, added_work);
}

/// A plug-in can still fail as it is destroyed, which a worker does when it next opens a case. Left to the
/// next case, that would be blamed on the wrong one or, after the last, never seen.
void destroy_plugin(GateWorker& worker, const WorkerOffer& offer, std::size_t offered) {
  if (!names_plugin(offer.cases.at(offered).id.cache)) return;
  try {
    worker.open(offered);
    worker.await_open();
  } catch (const CaseError& error) {
    throw CaseError(fmt::format("as the plug-in was destroyed and made again, {}", error.what()));
  }
}

Verdict verdict_of(const PairedTimes& times) {
  if (times.low && *times.low > times.limit) return Verdict::slower;
  return times.high && *times.high <= times.limit ? Verdict::pass : Verdict::undecided;
}

/// A false alarm in any of the gate's `figures` fails it, so the lower bounds share their error rate. A
/// slower case gets through only if its own upper bound errs, so those need not.
PairedTimes bounded_times(const PairedSamples& samples, std::size_t figures, double budget, double floor_us) {
  PairedTimes times{.ratio = median(samples.ratios),
                    .low = running_lower_bound(samples.ratios, ERROR_RATE / static_cast<double>(figures)),
                    .high = running_upper_bound(samples.ratios, ERROR_RATE),
                    .ours_us = median(samples.times_us[OURS]),
                    .theirs_us = median(samples.times_us[THEIRS]),
                    .pairs = static_cast<std::uint32_t>(samples.ratios.size())};
  times.limit = 1 + std::max(budget, floor_us / times.theirs_us);
  // A case can pass before the shared lower bound exists. It is then shown with a bound of its own.
  if (!times.low && verdict_of(times) == Verdict::pass)
    times.low = running_lower_bound(samples.ratios, ERROR_RATE);
  return times;
}

void judge(Comparison& comparison, std::size_t figures, double floor_us) {
  // One frame's time is noisier than the mean of them all.
  constexpr double DEAREST_ALLOWANCE = 3;
  GateCase& result = comparison.result;
  result.times = bounded_times(comparison.usual, figures, comparison.budget, floor_us);
  result.verdict = verdict_of(*result.times);
  if (comparison.script_frames == 0) return;
  result.dearest = bounded_times(comparison.dearest, figures, comparison.budget * DEAREST_ALLOWANCE,
                                 floor_us * DEAREST_ALLOWANCE);
  result.verdict = std::max(result.verdict, verdict_of(*result.dearest));
}

class PairedGate {
 public:
  explicit PairedGate(const PairedOptions& options) : options_(options) {}

  GateResult run() {
    for (std::size_t pair = 0; pair == 0 || (open_cases() > 0 && !out_of_time()); ++pair) run_pair(pair);
    GateResult result{.environment = offers_[OURS].environment, .seconds = clock_.seconds()};
    for (Comparison& comparison : comparisons_) {
      if (comparison.result.verdict == Verdict::undecided) {
        comparison.result.note = "time ran out; raise --time-limit, or the budget";
      }
      result.cases.push_back(std::move(comparison.result));
    }
    result.cases.insert(result.cases.end(), unpaired_.begin(), unpaired_.end());
    return result;
  }

 private:
  [[nodiscard]] bool out_of_time() const { return clock_.seconds() >= options_.time_limit_seconds; }

  [[nodiscard]] std::size_t open_cases() const {
    return static_cast<std::size_t>(
        std::count_if(comparisons_.begin(), comparisons_.end(),
                      [](const auto& one) { return one.result.verdict == Verdict::undecided; }));
  }

  void run_pair(std::size_t pair) {
    const std::size_t first = pair % 2;
    WorkerPair workers;
    for (const std::size_t side : {first, 1 - first}) {
      workers.at(side) = side == OURS ? options_.ours() : options_.theirs();
    }
    for (const std::size_t side : {OURS, THEIRS}) offers_.at(side) = workers.at(side)->offer();
    if (pair == 0) pair_up_cases();

    for (Comparison& comparison : comparisons_) {
      if (comparison.result.verdict != Verdict::undecided) continue;
      if (comparison.result.times && out_of_time()) return;
      show_progress(pair);
      try {
        sample_pair(comparison, workers, first, options_.added_work);
        for (const std::size_t side : {OURS, THEIRS})
          destroy_plugin(*workers.at(side), offers_.at(side), comparison.offered.at(side));
      } catch (const CaseError& error) {
        comparison.result.verdict = Verdict::error;
        comparison.result.note = error.what();
        return;
      }
      judge(comparison, figures_, options_.floor_us);
    }
  }

  void show_progress(std::size_t pair) const {
    if (!options_.progress) return;
    const std::size_t open = open_cases();
    const double decided = 1 - static_cast<double>(open) / static_cast<double>(comparisons_.size());
    options_.progress(std::max(decided, clock_.seconds() / options_.time_limit_seconds),
                      fmt::format("pair {}, {} undecided", pair + 1, open));
  }

  /// The other side's case that is held against one of ours, or its end.
  [[nodiscard]] std::vector<OfferedCase>::const_iterator counterpart(const CaseId& id) const {
    const std::vector<OfferedCase>& theirs = offers_[THEIRS].cases;
    std::vector<std::string> policies;
    for (const OfferedCase& other : theirs) {
      if (other.id.workload == id.workload && other.id.recorder == id.recorder)
        policies.push_back(other.id.cache);
    }
    if (!options_.across_policies) policies = names_of_policy(id.cache, policies);
    if (policies.empty()) return theirs.end();
    return std::ranges::find(theirs, CaseId{id.workload, policies.front(), id.recorder}, &OfferedCase::id);
  }

  void pair_up_cases() {
    const std::string reason = incomparable_because(offers_[OURS].environment, offers_[THEIRS].environment);
    if (!reason.empty()) throw InputError("the two sides cannot be compared, as " + reason);

    const std::vector<OfferedCase>& ours = offers_[OURS].cases;
    const std::vector<OfferedCase>& theirs = offers_[THEIRS].cases;
    if (options_.across_policies && std::ranges::any_of(theirs, [&](const OfferedCase& other) {
          return other.id.cache != theirs.front().id.cache;
        })) {
      throw InputError("the other side must be one policy, and not a list");
    }
    for (std::size_t index = 0; index < ours.size(); ++index) {
      const CaseId& id = ours[index].id;
      if (!passes_filter(id, options_.filters)) continue;
      const auto match = counterpart(id);
      if (match == theirs.end()) {
        unpaired_.push_back({.id = id, .verdict = Verdict::added, .note = "the other side has no such case"});
      } else if (match->fingerprint != ours[index].fingerprint) {
        throw InputError(fmt::format("the two sides cannot be compared, as they make different scenes for {}",
                                     printable(id.workload)));
      } else {
        comparisons_.push_back({.result = {id},
                                .offered = {index, static_cast<std::size_t>(match - theirs.begin())},
                                .script_frames = ours[index].script_frames});
        figures_ += ours[index].script_frames > 0 ? 2 : 1;
      }
    }
    std::vector<OfferedCase> only_theirs = theirs;
    std::vector<CaseId> all;
    for (const OfferedCase& own : ours) {
      all.push_back(own.id);
      if (const auto match = counterpart(own.id); match != theirs.end())
        std::erase_if(only_theirs, [&match](const OfferedCase& other) { return other.id == match->id; });
    }
    for (const OfferedCase& other : only_theirs) {
      all.push_back(other.id);
      if (!passes_filter(other.id, options_.filters)) continue;
      unpaired_.push_back(
          {.id = other.id, .verdict = Verdict::vanished, .note = "only the other side has it"});
    }
    refuse_unmatched_patterns("filter", options_.filters, all);
    if (comparisons_.empty()) throw InputError("the selection holds no case that both sides have");
    assign_budgets();
  }

  void assign_budgets() {
    std::vector<CaseId> compared;
    for (Comparison& comparison : comparisons_) {
      compared.push_back(comparison.result.id);
      comparison.budget = options_.budget;
      for (const CaseBudget& budget : options_.case_budgets) {
        if (case_matches(comparison.result.id, budget.pattern)) comparison.budget = budget.fraction;
      }
    }
    for (const CaseBudget& budget : options_.case_budgets)
      refuse_unmatched_patterns("budget", {&budget.pattern, 1}, compared);
  }

  const PairedOptions& options_;
  Stopwatch clock_;
  std::array<WorkerOffer, 2> offers_;
  std::vector<Comparison> comparisons_;
  /// Those that are judged: one for each comparison, and two for a script's.
  std::size_t figures_ = 0;
  std::vector<GateCase> unpaired_;
};

}  // namespace

GateResult run_paired_gate(const PairedOptions& options) {
  return PairedGate(options).run();
}

}  // namespace shadowbench
