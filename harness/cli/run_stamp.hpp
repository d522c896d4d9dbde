// When a result was made, and of which commit.
#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "report/files/history.hpp"

namespace shadowbench {

/// The commit is that of --commit, else of the CI job, else of the checkout that holds the current folder,
/// else of the one that holds the program, else "unknown".
RunStamp current_stamp(const Arguments& arguments);

/// A result's JSON, with that stamp added.
std::string stamped(std::string json, const Arguments& arguments);

}  // namespace shadowbench
