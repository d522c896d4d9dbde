#include "measure/gate/paired_gate.hpp"

#include <sched.h>
#include <algorithm>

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

/// A case that both sides offer.
struct Comparison {
  GateCase result;
  std::array<std::size_t, 2> offered{};
  double budget = 0;
  /// One value for each pair of processes.
  std::vector<double> ratios;
  std::array<std::vector<double>, 2> times_us;
};

void sample_pair(Comparison& comparison, const WorkerPair& workers, std::size_t first, double added_work) {
  for (const std::size_t side : {first, 1 - first}) workers.at(side)->open(comparison.offered.at(side));
  for (const auto& worker : workers) worker->await_open();

  TurnRequest request{.core = sched_getcpu(), .untimed = 2, .timed = 2};
  double frame_us = 0;
  for (const std::size_t side : {first, 1 - first})
    frame_us += workers.at(side)->take_turn(request).frame_us / 2;
  request.timed = static_cast<std::uint32_t>(std::clamp(TURN_US / frame_us, 3.0, 100.0));
  request.untimed = std::max(request.timed / 4, 1U);

  std::vector<double> ratios;
  std::array<std::vector<double>, 2> times_us;
  for (std::uint32_t turn = 0; turn < TURNS_EACH; ++turn, first = 1 - first) {
    for (const std::size_t side : {first, 1 - first}) {
      request.added_work = side == OURS ? added_work : 0;
      times_us.at(side).push_back(workers.at(side)->take_turn(request).median_us);
    }
    ratios.push_back(times_us[OURS].back() / times_us[THEIRS].back());
  }
  comparison.ratios.push_back(median(ratios));
  for (const std::size_t side : {OURS, THEIRS})
    comparison.times_us.at(side).push_back(median(times_us.at(side)));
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

/// A false alarm in any case fails the gate, so the lower bounds share their error rate. A slower case gets
/// through only if its own upper bound errs, so those need not.
void judge(Comparison& comparison, std::size_t cases, double floor_us) {
  PairedTimes times{.ratio = median(comparison.ratios),
                    .low = running_lower_bound(comparison.ratios, ERROR_RATE / static_cast<double>(cases)),
                    .high = running_upper_bound(comparison.ratios, ERROR_RATE),
                    .ours_us = median(comparison.times_us[OURS]),
                    .theirs_us = median(comparison.times_us[THEIRS]),
                    .pairs = static_cast<std::uint32_t>(comparison.ratios.size())};
  times.limit = 1 + std::max(comparison.budget, floor_us / times.theirs_us);
  if (times.high && *times.high <= times.limit) comparison.result.verdict = Verdict::pass;
  if (times.low && *times.low > times.limit) comparison.result.verdict = Verdict::slower;
  // A case can pass before the shared lower bound exists. It is then shown with a bound of its own.
  if (!times.low && comparison.result.verdict == Verdict::pass) {
    times.low = running_lower_bound(comparison.ratios, ERROR_RATE);
  }
  comparison.result.times = times;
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
      if (!comparison.ratios.empty() && out_of_time()) return;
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
      judge(comparison, comparisons_.size(), options_.floor_us);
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
        comparisons_.push_back(
            {.result = {id}, .offered = {index, static_cast<std::size_t>(match - theirs.begin())}});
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
  std::vector<GateCase> unpaired_;
};

}  // namespace

GateResult run_paired_gate(const PairedOptions& options) {
  return PairedGate(options).run();
}

}  // namespace shadowbench
