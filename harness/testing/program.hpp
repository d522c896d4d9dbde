#pragma once

#include <string>
#include <vector>

#include "testing/folders.hpp"

namespace shadowbench {

struct ProgramOutput {
  /// As a shell reports it: 128 plus the signal for a program that was killed.
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// Runs a shell command in `folder`.
ProgramOutput run_shell(const std::string& command, const std::filesystem::path& folder);

/// Runs the built program in `folder`. `environment` goes before the command, such as "NAME=value".
ProgramOutput run_shadowbench(const std::vector<std::string>& arguments, const ScratchFolder& folder,
                              const std::string& environment = "");

/// The same on lavapipe with validation on, for commands that use a device.
ProgramOutput run_on_lavapipe(std::vector<std::string> arguments, const ScratchFolder& folder);

}  // namespace shadowbench
