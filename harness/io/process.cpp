#include "io/process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include <fmt/format.h>

namespace shadowbench {
namespace {

struct Launch {
  const char* program = nullptr;
  char* const* words = nullptr;
  char* const* variables = nullptr;
  std::initializer_list<Process::Stream> streams;
  int kill_pipe = -1;
  int socket = -1;
  int error = 0;
};

/// Runs in the new process, on the memory of the old one, which waits.
int launch_program(void* data) {
  constexpr int FIRST_SPARE_DESCRIPTOR = 10;
  Launch& launch = *static_cast<Launch*>(data);
  // PR_SET_PDEATHSIG reaches the program alone, and the pipe only a group that keeps it open.
  const int pipe = fcntl(launch.kill_pipe, F_DUPFD, FIRST_SPARE_DESCRIPTOR);
  bool ready = setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
               fcntl(pipe, F_SETOWN, -getpid()) == 0 && fcntl(pipe, F_SETSIG, SIGKILL) == 0 &&
               fcntl(pipe, F_SETFL, O_ASYNC) == 0;
  for (const auto [ours, theirs] : launch.streams)
    ready = ready && dup2(ours == Process::SOCKET ? launch.socket : ours, theirs) >= 0 &&
            fcntl(theirs, F_SETFD, 0) == 0;
  std::signal(SIGTTOU, SIG_IGN);  // Outside the terminal's foreground group, it must still be able to print.
  if (ready) execvpe(launch.program, launch.words, launch.variables);
  launch.error = errno;
  return 1;
}

/// Leaves the process to be waited for, so that its number cannot pass to another meanwhile.
bool process_has_ended(pid_t process) {
  siginfo_t ending{};
  return waitid(P_PID, process, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
}

std::vector<char*> null_ended_pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::string wait_status_text(int status) {
  if (WIFEXITED(status)) return fmt::format("ended with exit code {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

Process::Process(const std::string& program, std::vector<std::string> words,
                 std::initializer_list<Stream> streams, std::vector<std::string> variables) {
  for (char* const* inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    if (std::ranges::none_of(variables, [name](const std::string& set) { return set.starts_with(name); }))
      variables.emplace_back(*inherited);
  }
  const std::vector<char*> pointers = null_ended_pointers(words);
  const std::vector<char*> environment = null_ended_pointers(variables);
  std::vector<char> stack(std::size_t{256} << 10U);

  std::array<int, 2> ends = {-1, -1};
  std::array<int, 2> sockets = {-1, -1};
  const bool ready = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                     pipe2(ends.data(), O_CLOEXEC) == 0;
  Launch launch{program.c_str(), pointers.data(), environment.data(), streams, ends[0], sockets[1]};
  // posix_spawn cannot tie a process's life to ours, and fork would copy a driver's page tables.
  const pid_t started =
      ready ? clone(launch_program, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &launch)
            : -1;
  const int error = started < 0 ? errno : launch.error;
  for (const int theirs : {ends[0], sockets[1]}) close(theirs);
  if (error != 0) {
    for (const int ours : {ends[1], sockets[0]}) close(ours);
    if (started > 0) waitpid(started, nullptr, 0);
    throw std::system_error(error, std::generic_category());
  }
  pid_ = started;
  socket_ = sockets[0];
  kill_pipe_ = ends[1];
}

Process::~Process() {
  end(0);
  close(kill_pipe_);
  close(socket_);
}

bool Process::has_ended() const {
  return pid_ == 0 || process_has_ended(pid_);
}

std::optional<int> Process::end(double grace_seconds) {
  constexpr useconds_t PAUSE_US = 500;
  if (pid_ == 0) return std::nullopt;
  const pid_t process = std::exchange(pid_, 0);
  for (auto pauses = static_cast<long>(grace_seconds * 1e6 / PAUSE_US);
       pauses > 0 && !process_has_ended(process); --pauses)
    usleep(PAUSE_US);
  const bool by_itself = process_has_ended(process);
  kill(-process, SIGKILL);
  if (!by_itself) kill(process, SIGKILL);  // It may have left the group.
  int status = 0;
  waitpid(process, &status, 0);
  return by_itself ? std::optional(status) : std::nullopt;
}

}  // namespace shadowbench
