#include "measure/gate/child_process.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <system_error>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"

namespace shadowbench {

ChildProcess::ChildProcess(const std::vector<std::string>& command)
    : errors_(memfd_create("child errors", MFD_CLOEXEC)) {
  try {
    const std::initializer_list<Process::Stream> streams = {
        {Process::SOCKET, STDIN_FILENO}, {Process::SOCKET, STDOUT_FILENO}, {errors_, STDERR_FILENO}};
    process_.emplace(command.front(), command, streams);
  } catch (const std::system_error& failure) {
    close(errors_);
    throw InputError(
        fmt::format("{}: cannot start: {}", printable(command.front()), failure.code().message()));
  }
}

ChildProcess::~ChildProcess() {
  close(errors_);
}

void ChildProcess::write_line(std::string_view line) const {
  const std::string bytes = std::string(line) + '\n';
  send(process_->socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

std::optional<std::string> ChildProcess::read_line(double timeout_seconds) {
  constexpr std::size_t MAX_LINE_BYTES = 1U << 16;
  const Stopwatch waited;
  while (unread_.find('\n') == std::string::npos) {
    const double seconds_left = timeout_seconds - waited.seconds();
    if (seconds_left <= 0 || unread_.size() > MAX_LINE_BYTES) return std::nullopt;
    pollfd readable{.fd = process_->socket(), .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(std::min(seconds_left, 60.0) * 1000) + 1) <= 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(process_->socket(), bytes.data(), bytes.size());
    if (count <= 0) return std::nullopt;
    unread_.append(bytes.data(), static_cast<std::size_t>(count));
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

ChildProcess::Ending ChildProcess::finish() {
  Ending ending{.account = "did not answer in time"};
  if (const std::optional<int> status = process_->end(1)) {
    if (WIFEXITED(*status)) ending.exit_code = WEXITSTATUS(*status);
    ending.account = wait_status_text(*status);
  }
  constexpr off_t QUOTED_BYTES = 600;
  std::string said(QUOTED_BYTES, '\0');
  const off_t start = std::max<off_t>(lseek(errors_, 0, SEEK_END) - QUOTED_BYTES, 0);
  said.resize(
      static_cast<std::size_t>(std::max<ssize_t>(pread(errors_, said.data(), said.size(), start), 0)));
  std::replace(said.begin(), said.end(), '\n', ' ');
  said.erase(said.find_last_not_of(' ') + 1);
  if (!said.empty()) ending.account += ": " + printable(said);
  return ending;
}

}  // namespace shadowbench
