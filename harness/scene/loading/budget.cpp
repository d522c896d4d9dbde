#include "scene/budget.hpp"

#include <fmt/format.h>

#include "scene/loading/fields.hpp"

namespace shadowbench {

Budget read_budget(const JsonValue& table) {
  Budget budget;
  if (table.is_null()) return budget;
  const Fields fields(table, {"max_age"});
  fields.optional("max_age", budget.max_age, 0, as::Count{0, scene_limits::MAX_AGE});
  return budget;
}

Budget overridden(Budget budget, const BudgetFlags& flags) {
  budget.max_age = flags.max_age.value_or(budget.max_age);
  return budget;
}

std::string budget_member(const Budget& budget) {
  return fmt::format(R"("budget": {{"max_age": {}}})", budget.max_age);
}

}  // namespace shadowbench
