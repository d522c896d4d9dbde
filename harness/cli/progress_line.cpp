#include "cli/progress_line.hpp"

#include <unistd.h>
#include <cstdio>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {

ProgressLine::ProgressLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  erase();
}

void ProgressLine::show(double done, std::string_view activity) {
  constexpr std::chrono::milliseconds LEAST_PAUSE(100);
  if (!on_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (shown_ && now - last_shown_ < LEAST_PAUSE) return;
  // Cut short, since a line that wraps cannot be rewritten.
  fmt::print(stderr, "\r{:3.0f}% {:.70}\033[K", done * 100, printable(activity));
  shown_ = true;
  last_shown_ = now;
}

void ProgressLine::erase() {
  if (shown_) std::fputs("\r\033[K", stderr);
  shown_ = false;
}

}  // namespace shadowbench
