#include "scene/budget.hpp"

#include <fmt/format.h>

#include "io/errors.hpp"
#include "scene/loading/fields.hpp"

namespace shadowbench {

Budget read_budget(const JsonValue& table) {
  Budget budget;
  if (table.is_null()) return budget;
  const Fields fields(table, {"max_age", "faces", "draws"});
  const auto read_limit = [](const JsonValue& value) {
    const std::uint32_t limit = as::Count{}(value);
    if (limit == 0) value.fail("a budget of 0 could draw nothing: the least is 1. Leave it out for no limit");
    return limit;
  };
  fields.optional("max_age", budget.max_age, 0, as::Count{0, scene_limits::MAX_AGE});
  fields.optional("faces", budget.faces, 0, read_limit);
  fields.optional("draws", budget.draws, 0, read_limit);
  return budget;
}

Budget overridden(Budget budget, const BudgetFlags& flags) {
  budget.max_age = flags.max_age.value_or(budget.max_age);
  budget.faces = flags.faces.value_or(budget.faces);
  budget.draws = flags.draws.value_or(budget.draws);
  return budget;
}

void check_budget(const Budget& budget, const std::string& place) {
  if (budget.max_age > 0 || (budget.faces == 0 && budget.draws == 0)) return;
  throw InputError(fmt::format(
      "{}: a budget of {} {} contradicts a max age of 0, under which no work can wait. Allow an age of at "
      "least 1 with --max-age or budget.max_age",
      place, budget.faces > 0 ? budget.faces : budget.draws, budget.faces > 0 ? "faces" : "draws"));
}

std::string budget_member(const Budget& budget) {
  std::string limits;
  if (budget.faces > 0) limits += fmt::format(R"(, "faces": {})", budget.faces);
  if (budget.draws > 0) limits += fmt::format(R"(, "draws": {})", budget.draws);
  return fmt::format(R"("budget": {{"max_age": {}{}}})", budget.max_age, limits);
}

}  // namespace shadowbench
