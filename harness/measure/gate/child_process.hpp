#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/process.hpp"

namespace shadowbench {

/// A program that is talked to in lines, over its standard input and output. It ends with this object.
class ChildProcess {
 public:
  /// Throws InputError if it cannot be started. A name without a slash is looked for on PATH.
  explicit ChildProcess(const std::vector<std::string>& command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// A child that is gone shows at the next read.
  void write_line(std::string_view line) const;
  /// Nothing if the child closed its output, took too long, or wrote a line of absurd length.
  std::optional<std::string> read_line(double timeout_seconds);

  struct Ending {
    /// Absent if a signal ended it.
    std::optional<int> exit_code;
    /// Such as "was killed by signal 11 (Segmentation fault)", then the end of its standard error.
    std::string account;
  };
  /// After a failed read: ends the child if need be, and says what became of it.
  Ending finish();

 private:
  std::optional<Process> process_;
  int errors_ = -1;
  std::string unread_;
};

}  // namespace shadowbench
