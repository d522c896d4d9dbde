#include "measure/case_filter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace shadowbench {

bool case_matches(const CaseId& id, const std::string& pattern) {
  if (name_matches(id.name(), pattern)) return true;
  std::error_code ignored;
  return names_plugin(id.cache) &&
         (name_matches(CaseId{id.workload, short_policy_name(id.cache), id.recorder}.name(), pattern) ||
          std::filesystem::equivalent(id.cache, pattern, ignored));
}

bool passes_filter(const CaseId& id, std::span<const std::string> patterns) {
  return patterns.empty() || std::ranges::any_of(patterns, [&id](const std::string& pattern) {
           return case_matches(id, pattern);
         });
}

void refuse_unmatched_patterns(std::string_view flag, std::span<const std::string> patterns,
                               std::span<const CaseId> cases) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(cases, [&pattern](const CaseId& id) { return case_matches(id, pattern); }))
      continue;
    std::vector<std::string> names;
    for (const CaseId& id : cases) {
      for (const std::string& name : pattern.find('/') == std::string::npos
                                         ? std::vector{id.workload, id.cache, id.recorder}
                                         : std::vector{id.name()}) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
      }
    }
    throw InputError(
        fmt::format("--{}: '{}' matches no case; {}", flag, printable(pattern),
                    suggestion(pattern, std::vector<std::string_view>(names.begin(), names.end()))));
  }
}

}  // namespace shadowbench
