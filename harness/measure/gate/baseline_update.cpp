#include "measure/gate/baseline_update.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "measure/gate/baseline_cases.hpp"

namespace shadowbench {
namespace {

bool is_scene_of_budgets(const Workload& workload, std::span<const Workload> stored_workloads,
                         std::span<const BaselineCase> budgets) {
  const std::string fingerprint = scene_fingerprint(workload.scenario);
  const auto stored = std::ranges::find(stored_workloads, workload.name, &Workload::name);
  return stored != stored_workloads.end() && scene_fingerprint(stored->scenario) == fingerprint &&
         std::ranges::all_of(budgets, [&](const BaselineCase& saved) {
           return saved.id.workload != workload.name || saved.fingerprint == fingerprint;
         });
}

}  // namespace

Baseline update_baseline(Graphics& graphics, const Baseline& stored,
                         std::span<const Workload> stored_workloads, const BaselineOptions& options,
                         std::uint32_t frames) {
  const std::vector<BaselineCase> kept = other_budgets(stored, chosen_cases(options));
  const auto refuse = [&](const std::string& cause) {
    throw InputError(
        fmt::format("{}: the budgets outside this selection ({}) {}; save all of them again by leaving "
                    "out --filter, --cache and --recorder, or save to another file",
                    printable(stored.file), kept.size(), cause));
  };
  for (const Workload& workload : options.workloads) {
    if (!is_scene_of_budgets(workload, stored_workloads, kept)) refuse("were saved on another scene");
  }
  if (frames != stored.frames) refuse(fmt::format("were saved over {} frames", stored.frames));
  if (!options.counters_only &&
      std::ranges::any_of(kept, [](const BaselineCase& saved) { return saved.least_speedup.has_value(); })) {
    const std::string reason = incomparable_because(current_environment(graphics), stored.timed_on.value());
    if (!reason.empty()) refuse("have speed-ups that cannot stand beside new ones, as " + reason);
  }

  const Baseline measured = measure_baseline(graphics, options, frames, stored);
  Baseline updated = stored;
  if (measured.timed_on) updated.timed_on = measured.timed_on;
  for (const BaselineCase& fresh : measured.cases) {
    const std::vector<const BaselineCase*> budgets = budgets_for(stored, fresh.id);
    if (budgets.empty()) updated.cases.push_back(fresh);
    for (const BaselineCase* old : budgets) {
      BaselineCase& saved = updated.cases[old - stored.cases.data()];
      saved.fingerprint = fresh.fingerprint;
      saved.counters = fresh.counters;
      if (!options.counters_only) saved.least_speedup = fresh.least_speedup;
    }
  }
  return updated;
}

}  // namespace shadowbench
