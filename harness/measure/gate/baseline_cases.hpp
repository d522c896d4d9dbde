// Which of a baseline's budgets belong to which of a command's cases.
#pragma once

#include <span>
#include <vector>

#include "measure/gate/baseline.hpp"

namespace shadowbench {

/// The cases that the options choose, in the order in which they are measured.
std::vector<CaseId> chosen_cases(const BaselineOptions& options);

/// Throws InputError if an item of the filter matches neither a case of the options nor one of the budgets.
void refuse_unmatched_filters(const BaselineOptions& options, std::span<const BaselineCase> budgets);

/// Respells a workload that a budget names in other capitals. Throws InputError for a budget that was saved
/// on one of the workloads' scenes but has another name, so that it would apply to nothing.
Baseline with_names_of_workloads(Baseline baseline, std::span<const Workload> workloads);

/// The budgets for this case, of which a plug-in may have one for each spelling of its path.
std::vector<const BaselineCase*> budgets_for(const Baseline& baseline, const CaseId& id);

/// The one to hold the case to, or null. Throws InputError if several differ and fit equally well.
const BaselineCase* budget_for(const Baseline& baseline, const CaseId& id);

/// The budgets that none of the cases has.
std::vector<BaselineCase> other_budgets(const Baseline& baseline, std::span<const CaseId> cases);

/// Whether the options would choose the budget's case if this program had it. One whose policy or recorder
/// does not exist is always asked for, since no selection could reach it.
bool asks_for(const BaselineOptions& options, const Baseline& baseline, const CaseId& saved);

}  // namespace shadowbench
