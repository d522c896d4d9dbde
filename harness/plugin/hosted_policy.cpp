#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "plugin/channel.hpp"
#include "plugin/host.hpp"
#include "render/policy_source.hpp"

namespace shadowbench {
namespace {

/// The program's side of a host.
class HostProcess {
 public:
  HostProcess(const std::string& file, const PluginOptions& options)
      : name_(printable(file)), timeout_seconds_(options.timeout_seconds) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start(errno);
    channel_.emplace(ends[0]);
    const auto microseconds = static_cast<long>(std::ceil(timeout_seconds_ * 1e6));
    const timeval limit{microseconds / 1'000'000, microseconds % 1'000'000};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(ends[0], SOL_SOCKET, option, &limit, sizeof(limit));

    std::array<std::string, 3> words = {"shadowbench", std::string(HOST_ARGUMENT), file};
    const std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data(), nullptr};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, ends[1], HOST_DESCRIPTOR);
    // Standard output may be carrying JSON.
    posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
    const int error = posix_spawn(&pid_, options.host.c_str(), &streams, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    close(ends[1]);
    if (error != 0) cannot_start(error);
  }
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;
  ~HostProcess() {
    if (alive()) end(std::min(timeout_seconds_, 1.0));
  }

  [[nodiscard]] bool alive() const { return channel_.has_value(); }

  [[nodiscard]] const PluginAnswer& latest_answer() const { return answer_; }

  void call(PluginCall call, const shadow_cache::FrameInputs* frame = nullptr) {
    if (!alive()) throw PolicyError(fmt::format("plug-in {} has already failed", name_));
    std::string error;
    try {
      channel_->send_call(call, frame);
      channel_->receive_answer(answer_);
      error = printable(answer_.error);
    } catch (const ChannelBroken& broken) {
      const std::optional<int> status = end(broken.timed_out ? 0 : timeout_seconds_);
      error = (status ? ending_text(*status) : hang_text(timeout_seconds_)) + " " + call.text();
    }
    if (!error.empty()) throw PolicyError(fmt::format("plug-in {} {}", name_, error));
  }

 private:
  [[noreturn]] void cannot_start(int error) const {
    throw std::system_error(error, std::generic_category(), "cannot start a process for plug-in " + name_);
  }

  /// Hangs up. Gives the status of a host that ends by itself within the time, and kills any other. Left to
  /// end, it writes out what sanitizers and profilers have gathered.
  std::optional<int> end(double grace_seconds) {
    constexpr useconds_t PAUSE_US = 500;
    channel_.reset();
    int status = 0;
    for (auto pauses = static_cast<long>(grace_seconds * 1e6 / PAUSE_US); pauses >= 0; --pauses) {
      if (waitpid(pid_, &status, WNOHANG) != 0) return status;
      usleep(PAUSE_US);
    }
    kill(pid_, SIGKILL);
    waitpid(pid_, &status, 0);
    return std::nullopt;
  }

  std::string name_;
  double timeout_seconds_;
  pid_t pid_ = 0;
  std::optional<Channel> channel_;
  PluginAnswer answer_;
};

class HostedPolicy final : public ClosablePolicy {
 public:
  HostedPolicy(const std::string& file, const PluginOptions& options) : host_(file, options) {
    host_.call({PluginCall::Stage::load});
    host_.call({PluginCall::Stage::create});
  }

  ~HostedPolicy() override {
    try {
      close();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "note: %s\n", error.what());
    }
  }

  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
    host_.call({PluginCall::Stage::update, frames_++}, &frame);
    return host_.latest_answer().plan;
  }

  [[nodiscard]] std::size_t bytes_kept() const override { return host_.latest_answer().bytes_kept; }

  void close() override {
    if (std::exchange(closed_, true) || !host_.alive()) return;
    host_.call({PluginCall::Stage::destroy});
    host_.call({PluginCall::Stage::unload});
  }

 private:
  HostProcess host_;
  std::uint32_t frames_ = 0;
  bool closed_ = false;
};

}  // namespace

void probe_plugin(const std::string& file, const PluginOptions& options) {
  HostProcess host(file, options);
  host.call({PluginCall::Stage::load});
  host.call({PluginCall::Stage::unload});
}

std::unique_ptr<shadow_cache::Policy> make_hosted_policy(const std::string& file,
                                                         const PluginOptions& options) {
  return std::make_unique<HostedPolicy>(file, options);
}

}  // namespace shadowbench
