#include "measure/gate/baseline.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/names.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "measure/case_filter.hpp"
#include "measure/gate/baseline_cases.hpp"

namespace shadowbench {
namespace {

/// A ratio between unlike cases moves by tens of percent with the machine's load, so a saved floor catches
/// a lost optimisation, and leaves small slowdowns to the paired gate.
constexpr double SPEEDUP_KEPT = 0.6;
constexpr int SPEEDUP_ATTEMPTS = 3;
constexpr double SPEEDUP_SECONDS = 0.5;

template <class Cases>
auto* find_case(Cases& cases, const CaseId& id) {
  const auto found = std::ranges::find(cases, id, &Cases::value_type::id);
  return found == cases.end() ? nullptr : &*found;
}

BenchOptions wanted_cases(const Workload& workload, const BaselineOptions& options) {
  BenchOptions bench{.execution = Execution::record_only, .progress = options.progress};
  for (const CaseSpec& spec : options.cases) {
    if (passes_filter(case_id(workload.name, spec), options.filters)) bench.cases.push_back(spec);
  }
  return bench;
}

BenchResult count_work(Graphics& graphics, const Workload& workload, const BaselineOptions& options,
                       std::uint32_t frames, bool whole_script) {
  BenchOptions bench = wanted_cases(workload, options);
  bench.frames = whole_script ? script_frames(*workload.scenario) : frames;
  return bench.cases.empty() ? BenchResult() : run_bench(graphics, {&workload, 1}, bench);
}

/// A script's budgets are all of one kind, so those that version 0.1.0 saved keep new ones like them.
bool budgets_whole_script(const Baseline& baseline, const Workload& workload) {
  return is_replayed(*workload.scenario) &&
         std::ranges::all_of(baseline.cases, [&](const BaselineCase& saved) {
           return saved.whole_script || saved.id.workload != workload.name;
         });
}

BenchResult all_or_throw(BenchResult result) {
  if (result.errors.empty()) return result;
  throw PolicyError(printable(result.errors.front().id.name() + ": " + result.errors.front().message));
}

BenchResult time_speedups(Graphics& graphics, const Workload& workload, const BaselineOptions& options) {
  BenchOptions bench = wanted_cases(workload, options);
  std::erase_if(bench.cases, [](const CaseSpec& spec) { return case_id("", spec).is_reference(); });
  bench.cases.push_back({built_in_policy(std::string(UNCACHED_POLICY)), RecorderKind::direct});
  bench.seconds = SPEEDUP_SECONDS;
  return run_bench(graphics, {&workload, 1}, bench);
}

/// Over `none` with `direct`, or 0 if either case failed.
double speedup_of(const BenchResult& timed, const BaselineCase& saved, const CaseId& id) {
  const CaseResult* row = timed.find(id);
  const CaseResult* reference = timed.find({id.workload, std::string(UNCACHED_POLICY), "direct"});
  if (row == nullptr || reference == nullptr || !row->speedup) return 0;
  return saved.whole_script ? reference->cpu_us.mean / row->cpu_us.mean : *row->speedup;
}

void add_note(GateCase& gated, const std::string& note) {
  gated.note += (gated.note.empty() ? "" : "; ") + note;
}

GateCase failed_case(const FailedCase& failed) {
  return {.id = failed.id, .verdict = Verdict::error, .note = failed.message};
}

GateCase judge_counters(const CaseResult& measured, const BaselineCase& saved) {
  GateCase gated{measured.id, Verdict::pass};
  for (std::size_t index = 0; index < COUNTER_NAMES.size(); ++index) {
    const BudgetUse use{std::string(COUNTER_NAMES.at(index)), measured.counters.at(index),
                        saved.counters.at(index)};
    if (use.value > use.limit) gated.verdict = Verdict::slower;
    if (use.value != use.limit) {
      add_note(gated, fmt::format("{} {} from {} to {}", use.name, use.value > use.limit ? "rose" : "fell",
                                  use.limit, use.value));
    }
    gated.budgets.push_back(use);
  }
  return gated;
}

class BaselineGate {
 public:
  BaselineGate(Graphics& graphics, const Baseline& baseline, const BaselineOptions& options)
      : graphics_(graphics),
        baseline_(with_names_of_workloads(baseline, options.workloads)),
        options_(options) {}

  GateResult run() {
    const Stopwatch clock;
    result_.environment = current_environment(graphics_);
    std::vector<BaselineCase> vanished = other_budgets(baseline_, chosen_cases(options_));
    std::erase_if(vanished,
                  [this](const BaselineCase& saved) { return !asks_for(options_, baseline_, saved.id); });
    refuse_unmatched_filters(options_, vanished);
    for (const Workload& workload : options_.workloads) judge_workload(workload);
    for (const BaselineCase& saved : vanished) {
      const bool unlisted = names_plugin(saved.id.cache) && !options_.lists_policies;
      result_.cases.push_back({.id = saved.id,
                               .verdict = Verdict::vanished,
                               .note = unlisted ? "only the baseline has it; give the plug-in with --cache"
                                                : "only the baseline has it"});
    }
    if (std::all_of(result_.cases.begin(), result_.cases.end(),
                    [](const GateCase& gated) { return gated.verdict == Verdict::added; })) {
      throw InputError("the selection holds no case that the baseline has" +
                       (result_.cases.empty()
                            ? ""
                            : printable(fmt::format("; {}: {}", result_.cases.front().id.name(),
                                                    result_.cases.front().note))));
    }
    result_.seconds = clock.seconds();
    return result_;
  }

 private:
  [[nodiscard]] std::string unbudgeted_note(const CaseId& id) const {
    std::string others;
    for (const BaselineCase& saved : baseline_.cases) {
      if (names_plugin(id.cache) && names_plugin(saved.id.cache) && saved.id.workload == id.workload &&
          saved.id.recorder == id.recorder) {
        others += (others.empty() ? ", only for " : ", ") + saved.id.cache;
      }
    }
    return "the baseline has no budget for it" + others;
  }

  void judge_workload(const Workload& workload) {
    const std::string fingerprint = scene_fingerprint(workload.scenario);
    for (const BaselineCase& saved : baseline_.cases) {
      if (saved.id.workload != workload.name || saved.fingerprint == fingerprint) continue;
      throw InputError(
          fmt::format("the baseline was saved on another scene than this {}; leave out the scene flags, or "
                      "--save it again",
                      printable(workload.name)));
    }
    std::vector<CaseId> timed;
    const BenchResult counted = count_work(graphics_, workload, options_, baseline_.frames,
                                           budgets_whole_script(baseline_, workload));
    std::ranges::transform(counted.errors, std::back_inserter(result_.cases), failed_case);
    for (const CaseResult& measured : counted.cases) {
      const BaselineCase* saved = budget_for(baseline_, measured.id);
      result_.cases.push_back(
          saved != nullptr
              ? judge_counters(measured, *saved)
              : GateCase{.id = measured.id, .verdict = Verdict::added, .note = unbudgeted_note(measured.id)});
      if (saved != nullptr && saved->least_speedup && !options_.counters_only) timed.push_back(measured.id);
    }
    if (!timed.empty()) judge_speedups(workload, timed);
  }

  void judge_speedups(const Workload& workload, const std::vector<CaseId>& ids) {
    const std::string reason = incomparable_because(result_.environment, baseline_.timed_on.value());
    if (!reason.empty()) {
      for (const CaseId& id : ids) {
        GateCase& gated = *find_case(result_.cases, id);
        gated.verdict = std::max(gated.verdict, Verdict::undecided);
        add_note(gated, "speed-up not judged, as " + reason + "; --counters-only leaves it out");
      }
      return;
    }
    std::vector<BudgetUse> uses;
    uses.reserve(ids.size());
    for (const CaseId& id : ids) uses.push_back({"speedup", 0, *budget_for(baseline_, id)->least_speedup});
    const auto falls_short = [](const BudgetUse& use) { return use.value < use.limit; };
    for (int attempt = 0; attempt < SPEEDUP_ATTEMPTS; ++attempt) {
      const BenchResult timed = time_speedups(graphics_, workload, options_);
      for (std::size_t index = 0; index < ids.size(); ++index) {
        if (const FailedCase* failed = find_case(timed.errors, ids[index])) {
          *find_case(result_.cases, ids[index]) = failed_case(*failed);
        } else {
          uses[index].value =
              std::max(uses[index].value, speedup_of(timed, *budget_for(baseline_, ids[index]), ids[index]));
        }
      }
      if (std::none_of(uses.begin(), uses.end(), falls_short)) break;
    }
    for (std::size_t index = 0; index < ids.size(); ++index) {
      GateCase& gated = *find_case(result_.cases, ids[index]);
      if (gated.verdict == Verdict::error) continue;
      gated.budgets.push_back(uses[index]);
      if (!falls_short(uses[index])) continue;
      gated.verdict = Verdict::slower;
      add_note(gated, fmt::format("speed-up {:.2f} is under its floor of {:.2f}", uses[index].value,
                                  uses[index].limit));
    }
  }

  Graphics& graphics_;
  Baseline baseline_;
  const BaselineOptions& options_;
  GateResult result_;
};

}  // namespace

Baseline measure_baseline(Graphics& graphics, const BaselineOptions& options, std::uint32_t frames,
                          const Baseline& beside) {
  Baseline baseline{.frames = frames};
  if (!options.counters_only) baseline.timed_on = current_environment(graphics);
  for (const Workload& workload : options.workloads) {
    const bool whole_script = budgets_whole_script(beside, workload);
    const BenchResult counted = all_or_throw(count_work(graphics, workload, options, frames, whole_script));
    if (counted.cases.empty()) continue;
    const std::string fingerprint = scene_fingerprint(workload.scenario);
    const BenchResult timed =
        options.counters_only ? BenchResult() : all_or_throw(time_speedups(graphics, workload, options));
    for (const CaseResult& measured : counted.cases) {
      BaselineCase saved{measured.id, fingerprint, measured.counters, std::nullopt, whole_script};
      if (timed.find(saved.id) != nullptr && !saved.id.is_reference())
        saved.least_speedup = std::floor(speedup_of(timed, saved, saved.id) * SPEEDUP_KEPT * 100) / 100;
      baseline.cases.push_back(std::move(saved));
    }
  }
  if (baseline.cases.empty()) throw InputError("the selection holds no case to save");
  return baseline;
}

GateResult gate_on_baseline(Graphics& graphics, const Baseline& baseline, const BaselineOptions& options) {
  return BaselineGate(graphics, baseline, options).run();
}

}  // namespace shadowbench
