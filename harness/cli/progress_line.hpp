#pragma once

#include <chrono>
#include <string_view>

namespace shadowbench {

/// One line on standard error that rewrites itself, and is gone at the end. Silent off a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// `done` runs from 0 to 1. Calls in quick succession are dropped.
  void show(double done, std::string_view activity);
  /// Call before printing anything else.
  void erase();

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point last_shown_;
};

}  // namespace shadowbench
