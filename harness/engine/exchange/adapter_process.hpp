// An adapter's process: starting it, the socket to it, its log, and ending all that it started.
#pragma once

#include <sys/types.h>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/process.hpp"
#include "io/stopwatch.hpp"

namespace shadowbench {

/// Every failure ends the adapter and throws a PolicyError with the end of its log.
class AdapterProcess {
 public:
  /// Returns once the adapter has connected and proved that it is the one that was started. `name` starts
  /// every message.
  AdapterProcess(std::string name, const std::vector<std::string>& command, double timeout_seconds);
  AdapterProcess(const AdapterProcess&) = delete;
  AdapterProcess& operator=(const AdapterProcess&) = delete;
  ~AdapterProcess();

  /// Sends a line and gives the line that answers it. `type` names the message in errors.
  std::string call(std::string_view type, std::string line);
  /// Sends a last line, and gives the adapter a moment to end by itself.
  void quit(const std::string& line);
  [[noreturn]] void fail(std::string_view cause);

  [[nodiscard]] bool alive() const { return process_.has_value(); }
  /// A private folder for the files that the two exchange. It goes when the adapter ends.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept { std::swap(number_, other.number_); }
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();
    [[nodiscard]] int get() const { return number_; }

   private:
    int number_ = -1;
  };

  void start(const std::vector<std::string>& command);
  void accept_adapter(const Descriptor& listener, const std::string& token);
  /// Waits a moment for one of the descriptors, and fails if the adapter has ended or the time is up.
  void wait(const std::vector<int>& descriptors, short events, const Stopwatch& since, std::string_view when);
  [[noreturn]] void fail_as_ended(std::string_view when);
  void read_log();
  void end_all();

  std::string name_;
  double timeout_seconds_;
  std::filesystem::path folder_;
  /// This process's children from before the adapter, which are not its doing.
  std::set<pid_t> other_children_;
  std::optional<Process> process_;
  Descriptor socket_;
  Descriptor log_pipe_;
  std::string log_end_;
};

}  // namespace shadowbench
