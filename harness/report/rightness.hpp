// Whether the caches were right, in a few words.
#pragma once

#include <string>

#include "report/results.hpp"

namespace shadowbench {

struct Rightness {
  Standing standing = Standing::untested;
  /// Such as "No".
  std::string answer;
  /// Sentences on what was wrong, and on how far the rest was tested.
  std::string reasons;
};

/// Only a check or a soak can make it `passed`. A slow build is not a wrong one.
Rightness rightness_of(const Results& results);

}  // namespace shadowbench
