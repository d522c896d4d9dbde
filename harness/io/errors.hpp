// The failures that end a command. `main` alone turns them into exit codes.
#pragma once

#include <stdexcept>

namespace shadowbench {

/// Bad usage or input. The message names the file or flag, the place in it and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file could not be written. Whatever stood at its path is still whole.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// There is no usable device, or it failed, hung or drew a validation message.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A policy crashed, hung or answered with a plan that cannot be carried out.
class PolicyError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace shadowbench
