// Failures, sorted by the kind of edit that showed them.
#pragma once

#include <string>
#include <vector>

#include "report/results.hpp"

namespace shadowbench {

/// One thing that went wrong, under one policy or in the same way under several.
struct FailureCase {
  std::string name;
  std::vector<std::string> caches;
  /// The first policy's.
  Failure failure;
  /// Empty if the results do not list them.
  std::vector<LightFaces> stale;
  /// The id of its scenario's redraws in the page. Empty if it has none.
  std::string redraws;
};

struct FailureGroup {
  /// Such as "Stale after a move".
  std::string title;
  std::vector<FailureCase> cases;
};

/// All that failed but for a gate's cases, which have a table. Stale shadows come first, and then the largest
/// groups.
std::vector<FailureGroup> failure_groups(const Results& results);

/// The ids of places in the page, by positions in Results::checks and in `failure_groups`.
std::string redraws_id(std::size_t check, const std::string& scenario);
std::string group_id(std::size_t group);

}  // namespace shadowbench
