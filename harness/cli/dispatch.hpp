#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace shadowbench {

/// In the order that the help lists them.
std::vector<Command> all_commands();

/// Runs the command that the words after the program's name ask for, or prints help or the version.
Outcome dispatch(const std::vector<std::string>& words);

}  // namespace shadowbench
