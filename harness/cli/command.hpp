#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"

namespace shadowbench {

/// How a command that ran to its end came out. Failures to run are exceptions.
enum class Outcome : std::uint8_t { passed, regressed, undecided };

struct Command {
  std::string_view name;
  /// What follows the name in the usage line, such as "[SCENE]".
  std::string_view operands;
  std::string_view summary;
  /// A whole command line.
  std::string_view example;
  std::vector<Flag> flags;
  Outcome (*run)(const Arguments& arguments) = nullptr;
};

}  // namespace shadowbench
