#pragma once

#include <fnmatch.h>
#include <algorithm>
#include <span>
#include <string>

#include "measure/bench_result.hpp"

namespace shadowbench {

/// Whether the case's name contains the pattern or, for one with `*`, `?` or `[`, matches it whole.
inline bool case_matches(const CaseId& id, const std::string& pattern) {
  const std::string name = id.name();
  return name.find(pattern) != std::string::npos || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

/// No patterns let every case through.
inline bool passes_filter(const CaseId& id, std::span<const std::string> patterns) {
  return patterns.empty() || std::any_of(patterns.begin(), patterns.end(), [&id](const std::string& pattern) {
           return case_matches(id, pattern);
         });
}

}  // namespace shadowbench
