#pragma once

#include <chrono>

namespace shadowbench {

/// Time since construction. One reading of the clock, some tens of nanoseconds, is part of every figure.
class Stopwatch {
 public:
  [[nodiscard]] double microseconds() const {
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start_).count();
  }
  [[nodiscard]] double seconds() const { return microseconds() / 1e6; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace shadowbench
