#include "plugin/supervisor.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <map>
#include <new>
#include <system_error>
#include <utility>

#include <fmt/format.h>

namespace shadowbench {
namespace {

/// What the child last told the supervisor, in memory that both see.
struct Activity {
  /// Odd while a plug-in has control.
  std::atomic<std::uint64_t> marks = 0;
  PluginCaseId case_id = 0;
  PluginCall call;

  void mark() { marks.store(marks.load(std::memory_order_relaxed) + 1, std::memory_order_release); }
  [[nodiscard]] bool in_plugin() const { return marks % 2 == 1; }
};

Activity unwatched;
Activity* activity = &unwatched;
/// Each child inherits those made before it.
std::map<PluginCaseId, std::string> earlier_failures;

/// The child's wait status, or nothing if it hung in a plug-in and was killed.
std::optional<int> watch(pid_t child, double timeout_seconds, const sigset_t& child_signal) {
  // Counting looks, and not reading a clock, leaves out any time for which the job was suspended.
  const double look_seconds = std::min(timeout_seconds / 4, 0.25);
  const timespec pause{0, static_cast<long>(look_seconds * 1e9)};
  std::uint64_t marks = 0;
  double stuck_seconds = 0;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (stuck_seconds >= timeout_seconds) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return std::nullopt;
    }
    sigtimedwait(&child_signal, nullptr, &pause);
    const std::uint64_t before = std::exchange(marks, activity->marks.load());
    stuck_seconds = marks == before && marks % 2 == 1 ? stuck_seconds + look_seconds : 0;
  }
  return status;
}

bool ended_by(int status, std::initializer_list<int> signals) {
  return WIFSIGNALED(status) && std::ranges::count(signals, WTERMSIG(status)) > 0;
}

/// What a plug-in did to end the child. Nothing if the child ended for another reason.
std::optional<std::string> plugin_failure(std::optional<int> status, double timeout_seconds) {
  if (!status) return hang_text(timeout_seconds) + " " + activity->call.text();
  if (activity->case_id == 0 || ended_by(*status, {SIGHUP, SIGINT, SIGQUIT, SIGTERM})) return std::nullopt;
  if (activity->in_plugin()) return ending_text(*status) + " " + activity->call.text();
  if (!ended_by(*status, {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE})) return std::nullopt;
  return fmt::format("has probably corrupted memory: it was the last to run before the program {}",
                     ending_text(*status));
}

[[noreturn]] void end_like(int status) {
  if (WIFSIGNALED(status)) {
    prctl(PR_SET_DUMPABLE, 0);  // The core worth having is the child's.
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
  }
  _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

}  // namespace

void continue_under_supervisor(double timeout_seconds) {
  const auto cannot = [] {
    return std::system_error(errno, std::generic_category(), "cannot supervise plug-ins");
  };
  void* page = mmap(nullptr, sizeof(Activity), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw cannot();
  sigset_t child_signal;
  sigset_t blocked_before;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &child_signal, &blocked_before);
  std::fflush(nullptr);
  const pid_t supervisor = getpid();

  while (true) {
    activity = new (page) Activity;
    const pid_t child = fork();
    if (child < 0) throw cannot();
    if (child == 0) break;
    const std::optional<int> status = watch(child, timeout_seconds, child_signal);
    const std::optional<std::string> failure = plugin_failure(status, timeout_seconds);
    // A case that failed never runs again, so the starts come to an end.
    if (!failure || !earlier_failures.emplace(activity->case_id, *failure).second)
      end_like(status.value_or(SIGKILL));
    fmt::print(stderr, "note: a plug-in {}; starting again, with that workload as its failure\n", *failure);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) std::raise(SIGKILL);  // It was killed before the line above.
  sigprocmask(SIG_SETMASK, &blocked_before, nullptr);
}

std::optional<std::string> earlier_failure(PluginCaseId case_id) {
  const auto found = earlier_failures.find(case_id);
  return found != earlier_failures.end() ? std::optional(found->second) : std::nullopt;
}

PluginCallMark::PluginCallMark(PluginCaseId case_id, PluginCall call) {
  activity->case_id = case_id;
  activity->call = call;
  activity->mark();
}

PluginCallMark::~PluginCallMark() {
  activity->mark();
}

}  // namespace shadowbench
