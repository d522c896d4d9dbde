// Results that a report tells in words and tables, and does not plot: those of soaks and self-tests.
#pragma once

#include <optional>
#include <string>

#include "report/table.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

struct Account {
  /// As Finding::suite.
  std::string suite;
  Environment environment;
  /// What was done, such as "A soak of 20,000 frames".
  std::string summary;
  /// A sentence on what it showed of whether a cache is right.
  std::string outcome;
  Passages passages;
  /// The planted fault. Empty if there is none.
  std::string blind;
  std::optional<Failure> failure;
  std::string failed_cache;
  std::string file;
};

}  // namespace shadowbench
