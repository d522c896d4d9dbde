#pragma once

#include <sys/types.h>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace shadowbench {

inline std::filesystem::path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

/// Such as "ended with exit code 1" or "was killed by signal 11 (Segmentation fault)".
std::string wait_status_text(int status);

/// Another program, in a process group of its own. The group, with whatever the program has started, is
/// killed when this object goes or this process ends, even by SIGKILL.
class Process {
 public:
  /// A descriptor of this process, and its number in the other.
  struct Stream {
    int ours = -1;
    int theirs = -1;
  };
  /// As `Stream::ours`, the other end of `socket()`.
  static constexpr int SOCKET = -2;

  /// A `program` without a slash is looked for on PATH. `words` start with the name that it is to go by.
  /// `variables`, each "NAME=value", go on top of this process's environment. Throws std::system_error.
  Process(const std::string& program, std::vector<std::string> words, std::initializer_list<Stream> streams,
          std::vector<std::string> variables = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
  [[nodiscard]] int socket() const { return socket_; }

  /// Its number, which is also its group's. 0 once `end` has been called.
  [[nodiscard]] pid_t id() const { return pid_; }
  [[nodiscard]] bool has_ended() const;

  /// Gives the wait status of a program that ends by itself within the time, and kills any other.
  std::optional<int> end(double grace_seconds);

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
  /// The writing end of a pipe whose closing makes the kernel kill the group.
  int kill_pipe_ = -1;
};

}  // namespace shadowbench
