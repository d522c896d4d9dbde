#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <cmath>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/process.hpp"
#include "io/text.hpp"
#include "plugin/channel.hpp"
#include "plugin/host.hpp"
#include "plugin/policy_source.hpp"

namespace shadowbench {
namespace {

/// The program's side of a host.
class HostProcess {
 public:
  HostProcess(const std::string& file, const PluginOptions& options)
      : name_(printable(file)), timeout_seconds_(options.timeout_seconds) {
    // Standard output may be carrying JSON.
    const std::initializer_list<Process::Stream> streams = {{Process::SOCKET, HOST_DESCRIPTOR},
                                                            {STDERR_FILENO, STDOUT_FILENO}};
    try {
      process_.emplace(options.host,
                       std::vector<std::string>{"shadowbench", std::string(HOST_ARGUMENT), file}, streams);
    } catch (const std::system_error& failure) {
      throw std::system_error(failure.code(), "cannot start a process for plug-in " + name_);
    }
    channel_.emplace(process_->socket());
    const auto microseconds = static_cast<long>(std::ceil(timeout_seconds_ * 1e6));
    const timeval limit{microseconds / 1'000'000, microseconds % 1'000'000};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(process_->socket(), SOL_SOCKET, option, &limit, sizeof(limit));
  }
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;
  ~HostProcess() {
    if (alive()) end(std::min(timeout_seconds_, 1.0));
  }

  [[nodiscard]] bool alive() const { return channel_.has_value(); }

  [[nodiscard]] const PluginAnswer& latest_answer() const { return answer_; }

  void call(PluginCall call, const shadow_cache::FrameInputs* frame = nullptr,
            const shadow_cache::TileFrame* wishes = nullptr) {
    if (!alive()) throw PolicyError(fmt::format("plug-in {} has already failed", name_));
    std::string error;
    try {
      channel_->send_call(call, frame, wishes);
      channel_->receive_answer(answer_);
      error = printable(answer_.error);
    } catch (const ChannelBroken& broken) {
      error = ending_in(call, end(broken.timed_out ? 0 : timeout_seconds_));
    }
    if (!error.empty()) fail(error);
  }

  /// A library that cannot really be unloaded, as many in C++ cannot, runs its destructors only as the host
  /// ends.
  void unload() {
    const PluginCall last{PluginCall::Stage::unload};
    call(last);
    const std::optional<int> status = end(timeout_seconds_);
    if (!status || WIFSIGNALED(*status)) fail(ending_in(last, status));
  }

 private:
  [[nodiscard]] std::string ending_in(PluginCall call, std::optional<int> status) const {
    return (status ? ending_text(*status) : hang_text(timeout_seconds_)) + " " + call.text();
  }

  [[noreturn]] void fail(std::string_view failure) const {
    throw PolicyError(fmt::format("plug-in {} {}", name_, failure));
  }

  /// Hangs up. Gives the status of a host that ends by itself within the time, and kills any other. Left to
  /// end, it writes out what sanitizers and profilers have gathered.
  std::optional<int> end(double grace_seconds) {
    channel_.reset();
    shutdown(process_->socket(), SHUT_RDWR);
    return process_->end(grace_seconds);
  }

  std::string name_;
  double timeout_seconds_;
  std::optional<Process> process_;
  std::optional<Channel> channel_;
  PluginAnswer answer_;
};

class HostedPolicy final : public ClosablePolicy {
 public:
  HostedPolicy(const std::string& file, const PluginOptions& options) : host_(file, options) {
    host_.call({PluginCall::Stage::load});
    abilities_ = abilities_of(host_.latest_answer().ability_bits);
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

  void place_tiles(const shadow_cache::TileFrame& frame, std::span<shadow_cache::Tile> tiles) override {
    host_.call({PluginCall::Stage::place_tiles, frames_}, nullptr, &frame);
    const std::vector<shadow_cache::Tile>& placed = host_.latest_answer().tiles;
    std::copy_n(placed.begin(), std::min(placed.size(), tiles.size()), tiles.begin());
  }

  [[nodiscard]] std::size_t bytes_kept() const override { return host_.latest_answer().bytes_kept; }

  [[nodiscard]] shadow_cache::Abilities abilities() const override { return abilities_; }

  void close() override {
    if (std::exchange(closed_, true) || !host_.alive()) return;
    host_.call({PluginCall::Stage::destroy});
    host_.unload();
  }

 private:
  HostProcess host_;
  shadow_cache::Abilities abilities_;
  std::uint32_t frames_ = 0;
  bool closed_ = false;
};

}  // namespace

void probe_plugin(const std::string& file, const PluginOptions& options) {
  HostProcess host(file, options);
  host.call({PluginCall::Stage::load});
  host.unload();
}

std::unique_ptr<shadow_cache::Policy> make_hosted_policy(const std::string& file,
                                                         const PluginOptions& options) {
  return std::make_unique<HostedPolicy>(file, options);
}

}  // namespace shadowbench
