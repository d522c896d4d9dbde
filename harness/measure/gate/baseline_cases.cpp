#include "measure/gate/baseline_cases.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "measure/case_filter.hpp"

namespace shadowbench {
namespace {

std::vector<CaseId> listed_cases(const BaselineOptions& options) {
  std::vector<CaseId> cases;
  for (const Workload& workload : options.workloads) {
    for (const CaseSpec& spec : options.cases) cases.push_back(case_id(workload.name, spec));
  }
  return cases;
}

std::vector<std::string> names_in_baseline(const Baseline& baseline, const std::string& policy) {
  std::set<std::string> stored;
  for (const BaselineCase& saved : baseline.cases) stored.insert(saved.id.cache);
  return names_of_policy(policy, std::vector(stored.begin(), stored.end()));
}

}  // namespace

std::vector<CaseId> chosen_cases(const BaselineOptions& options) {
  std::vector<CaseId> cases = listed_cases(options);
  std::erase_if(cases, [&options](const CaseId& id) { return !passes_filter(id, options.filters); });
  return cases;
}

void refuse_unmatched_filters(const BaselineOptions& options, std::span<const BaselineCase> budgets) {
  std::vector<CaseId> cases = listed_cases(options);
  for (const BaselineCase& saved : budgets) cases.push_back(saved.id);
  refuse_unmatched_patterns("filter", options.filters, cases);
}

Baseline with_names_of_workloads(Baseline baseline, std::span<const Workload> workloads) {
  std::vector<std::string> fingerprints;
  for (const Workload& workload : workloads) fingerprints.push_back(scene_fingerprint(workload.scenario));
  for (std::size_t index = 0; index < baseline.cases.size(); ++index) {
    CaseId& id = baseline.cases[index].id;
    if (std::ranges::count(workloads, id.workload, &Workload::name) > 0) continue;
    const auto same_scene = std::ranges::find(fingerprints, baseline.cases[index].fingerprint);
    if (same_scene == fingerprints.end()) continue;
    const CaseId meant{workloads[same_scene - fingerprints.begin()].name, id.cache, id.recorder};
    const std::string place = fmt::format("{}: budgets[{}]", printable(baseline.file), index);
    if (lower_case(id.workload) != lower_case(meant.workload)) {
      throw InputError(fmt::format("{}.workload: unknown workload {}; its scene is that of {}", place,
                                   in_quotes(id.workload), in_quotes(meant.workload)));
    }
    if (std::ranges::count(baseline.cases, meant, &BaselineCase::id) > 0)
      throw InputError(place + ": this case has a budget already");
    id = meant;
  }
  return baseline;
}

std::vector<const BaselineCase*> budgets_for(const Baseline& baseline, const CaseId& id) {
  std::vector<const BaselineCase*> budgets;
  for (const std::string& name : names_in_baseline(baseline, id.cache)) {
    const auto saved =
        std::ranges::find(baseline.cases, CaseId{id.workload, name, id.recorder}, &BaselineCase::id);
    if (saved != baseline.cases.end()) budgets.push_back(&*saved);
  }
  return budgets;
}

const BaselineCase* budget_for(const Baseline& baseline, const CaseId& id) {
  const std::vector<const BaselineCase*> budgets = budgets_for(baseline, id);
  if (budgets.empty()) return nullptr;
  for (const BaselineCase* other : budgets) {
    if (budgets.front()->id == id || other->counters == budgets.front()->counters) continue;
    throw InputError(
        printable(fmt::format("{}: {} could be {} or {}, whose budgets differ; give it by one of those paths",
                              baseline.file, id.cache, budgets.front()->id.cache, other->id.cache)));
  }
  return budgets.front();
}

std::vector<BaselineCase> other_budgets(const Baseline& baseline, std::span<const CaseId> cases) {
  std::set<const BaselineCase*> taken;
  for (const CaseId& id : cases)
    std::ranges::copy(budgets_for(baseline, id), std::inserter(taken, taken.end()));
  std::vector<BaselineCase> others;
  for (const BaselineCase& saved : baseline.cases) {
    if (!taken.contains(&saved)) others.push_back(saved);
  }
  return others;
}

bool asks_for(const BaselineOptions& options, const Baseline& baseline, const CaseId& saved) {
  const bool policy_exists =
      names_plugin(saved.cache) || std::ranges::count(shadow_cache::POLICY_NAMES, saved.cache) > 0;
  if (!policy_exists || std::ranges::count(RECORDER_NAMES, saved.recorder) == 0) return true;
  const auto has_policy = [&](const CaseSpec& spec) {
    return std::ranges::count(names_in_baseline(baseline, spec.policy.name), saved.cache) > 0;
  };
  const auto has_recorder = [&](const CaseSpec& spec) {
    return recorder_name(spec.recorder) == saved.recorder;
  };
  return (!options.lists_policies || std::ranges::any_of(options.cases, has_policy)) &&
         std::ranges::any_of(options.cases, has_recorder) && passes_filter(saved, options.filters);
}

}  // namespace shadowbench
