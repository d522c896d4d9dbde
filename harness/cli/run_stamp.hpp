#pragma once

#include <optional>
#include <string>

#include "report/files/history.hpp"

namespace shadowbench {

/// The stamp of a run that starts now. Without a `commit`, it is that of the CI job, else of the checkout
/// that holds the current folder, else of the one that holds the program, else "unknown".
RunStamp current_stamp(const std::optional<std::string>& commit, const std::string& machine);

}  // namespace shadowbench
