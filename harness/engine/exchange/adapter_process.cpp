#include "engine/exchange/adapter_process.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

constexpr double SECONDS_TO_END = 2;

int checked_call(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

std::string new_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::set<pid_t> own_children() {
  std::set<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto id = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    siginfo_t ending{};
    if (id > 0 && waitid(P_PID, id, &ending, WEXITED | WNOHANG | WNOWAIT) == 0) children.insert(id);
  }
  return children;
}

/// Adds what has arrived. False once the other end has hung up.
bool read_available(int descriptor, std::string& text) {
  std::array<char, 1U << 16U> bytes;
  const ssize_t count = read(descriptor, bytes.data(), bytes.size());
  if (count > 0) text.append(bytes.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

std::string quoted_log(const std::string& log) {
  constexpr std::size_t QUOTED_LINES = 12;
  constexpr std::size_t LINE_BYTES = 240;
  std::vector<std::string> lines;
  std::istringstream stream(log);
  for (std::string line; std::getline(stream, line);) {
    std::ranges::replace(line, '\t', ' ');
    line.erase(line.find_last_not_of(" \r") + 1);
    if (!line.empty()) lines.push_back(printable(line.substr(0, LINE_BYTES)));
  }
  if (lines.empty()) return "; its log is empty";
  std::string text = "; its log ends:";
  for (std::size_t line = lines.size() - std::min(lines.size(), QUOTED_LINES); line < lines.size(); ++line)
    text += "\n        | " + lines[line];
  return text;
}

}  // namespace

AdapterProcess::Descriptor& AdapterProcess::Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

AdapterProcess::Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

AdapterProcess::AdapterProcess(std::string name, const std::vector<std::string>& command,
                               double timeout_seconds)
    : name_(std::move(name)), timeout_seconds_(timeout_seconds), other_children_(own_children()) {
  try {
    start(command);
  } catch (const std::system_error& error) {
    end_all();
    throw PolicyError(fmt::format("{} cannot be started: {}", name_, error.code().message()));
  }
}

AdapterProcess::~AdapterProcess() {
  end_all();
}

void AdapterProcess::start(const std::vector<std::string>& command) {
  std::string folder = absolute(std::filesystem::temp_directory_path() / "shadowbench-XXXXXX");
  checked_call(mkdtemp(folder.data()) != nullptr ? 0 : -1);
  folder_ = folder;

  const Descriptor listener(checked_call(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof(address);
  checked_call(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), length));
  checked_call(listen(listener.get(), SOMAXCONN));
  checked_call(getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &length));

  std::array<int, 2> ends{};
  checked_call(pipe2(ends.data(), O_CLOEXEC));
  log_pipe_ = Descriptor(ends[0]);
  const Descriptor log_input(ends[1]);
  checked_call(fcntl(log_pipe_.get(), F_SETFL, O_NONBLOCK));
  const Descriptor no_input(checked_call(open("/dev/null", O_RDONLY | O_CLOEXEC)));

  // What leaves the adapter's process group, or outlives its parent, then falls to this process to end.
  checked_call(prctl(PR_SET_CHILD_SUBREAPER, 1));
  // Unlike a command line, an environment is hidden from other users.
  const std::string token = new_token();
  const std::vector<std::string> variables = {fmt::format("SHADOWBENCH_PORT={}", ntohs(address.sin_port)),
                                              "SHADOWBENCH_TOKEN=" + token, "TMPDIR=" + folder};
  const std::initializer_list<Process::Stream> streams = {
      {no_input.get(), STDIN_FILENO}, {log_input.get(), STDOUT_FILENO}, {log_input.get(), STDERR_FILENO}};
  process_.emplace(command.front(), command, streams, variables);
  accept_adapter(listener, token);
  const int on = 1;
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
}

void AdapterProcess::accept_adapter(const Descriptor& listener, const std::string& token) {
  constexpr std::size_t MAX_CALLERS = 64;
  // They are heard side by side, so that a silent stranger cannot keep the adapter waiting.
  std::vector<std::pair<Descriptor, std::string>> callers;
  std::string_view when = "before it connected";
  for (const Stopwatch waited;;) {
    std::vector<int> descriptors = {listener.get()};
    for (const auto& [caller, said] : callers) descriptors.push_back(caller.get());
    wait(descriptors, POLLIN, waited, when);
    if (const int caller = accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
        caller >= 0)
      callers.emplace_back(Descriptor(caller), "");
    for (auto caller = callers.begin(); caller != callers.end();) {
      auto& [descriptor, said] = *caller;
      const bool open = read_available(descriptor.get(), said);
      if (said == token + "\n" || said == token + "\r\n") {
        socket_ = std::move(descriptor);
        return;
      }
      const bool refused = !open || said.size() > token.size() + 1 || said.find('\n') != std::string::npos ||
                           callers.size() > MAX_CALLERS;
      when = "before it had sent SHADOWBENCH_TOKEN as its first and only line";
      caller = refused ? callers.erase(caller) : caller + 1;
    }
  }
}

void AdapterProcess::wait(const std::vector<int>& descriptors, short events, const Stopwatch& since,
                          std::string_view when) {
  constexpr int PAUSE_MS = 50;
  if (since.seconds() > timeout_seconds_)
    fail(fmt::format("hung {}: nothing came of it for {} s (--timeout)", when, timeout_seconds_));
  std::vector<pollfd> watched = {{.fd = log_pipe_.get(), .events = POLLIN}};
  for (const int descriptor : descriptors) watched.push_back({.fd = descriptor, .events = events});
  const int ready = poll(watched.data(), watched.size(), PAUSE_MS);
  const bool logged = watched.front().revents != 0;
  if (logged) read_log();
  if (ready <= (logged ? 1 : 0) && process_->has_ended()) fail_as_ended(when);
}

std::string AdapterProcess::call(std::string_view type, std::string line) {
  constexpr std::size_t MAX_ANSWER_BYTES = 1U << 16U;
  if (!alive()) throw PolicyError(name_ + " has already failed");
  const std::string when = fmt::format("on \"{}\"", type);
  const Stopwatch waited;
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    wait({socket_.get()}, POLLOUT, waited, when);
    const ssize_t sent = send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) fail_as_ended(when);
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
  std::string answer;
  while (answer.find('\n') == std::string::npos) {
    if (answer.size() > MAX_ANSWER_BYTES)
      fail(fmt::format("answered \"{}\" with a line of over {} bytes", type, MAX_ANSWER_BYTES));
    wait({socket_.get()}, POLLIN, waited, when);
    if (!read_available(socket_.get(), answer)) fail_as_ended(when);
  }
  if (answer.find('\n') + 1 != answer.size())
    fail(fmt::format("answered \"{}\" with more than one line: {}", type, in_quotes(answer)));
  answer.pop_back();
  return answer;
}

void AdapterProcess::quit(const std::string& line) {
  if (!alive()) return;
  send(socket_.get(), (line + '\n').data(), line.size() + 1, MSG_NOSIGNAL);
  for (const Stopwatch waited; !process_->has_ended() && waited.seconds() < SECONDS_TO_END; usleep(2000))
    read_log();
  end_all();
}

void AdapterProcess::fail_as_ended(std::string_view when) {
  for (const Stopwatch waited; !process_->has_ended() && waited.seconds() < SECONDS_TO_END; usleep(2000))
    read_log();
  const std::optional<int> status = process_->end(0);
  fail(fmt::format("{} {}", status ? wait_status_text(*status) : "closed the connection", when));
}

void AdapterProcess::fail(std::string_view cause) {
  read_log();
  const std::string message = fmt::format("{} {}{}", name_, cause, quoted_log(log_end_));
  end_all();
  throw PolicyError(message);
}

void AdapterProcess::read_log() {
  constexpr std::size_t KEPT_BYTES = 8192;
  if (log_pipe_.get() >= 0 && !read_available(log_pipe_.get(), log_end_)) log_pipe_ = Descriptor();
  log_end_.erase(0, log_end_.size() - std::min(log_end_.size(), KEPT_BYTES));
}

void AdapterProcess::end_all() {
  if (process_ && !process_->has_ended()) {
    // A virtual display needs a moment to remove its lock file.
    kill(-process_->id(), SIGTERM);
    usleep(50'000);
  }
  for (bool found = alive(); found;) {
    process_.reset();
    found = false;
    for (const pid_t child : own_children()) {
      if (other_children_.contains(child)) continue;
      found = true;
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
    }
  }
  socket_ = Descriptor();
  std::error_code ignored;
  if (!folder_.empty()) remove_all(std::exchange(folder_, {}), ignored);
}

}  // namespace shadowbench
