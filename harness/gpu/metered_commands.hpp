#pragma once

#include "gpu/commands.hpp"
#include "gpu/work_cost.hpp"
#include "io/stopwatch.hpp"

namespace shadowbench {

/// A command buffer that times its own recording and execution.
class MeteredCommands {
 public:
  explicit MeteredCommands(Device& device) : commands_(device), timer_(device) {}

  /// Replaces what was recorded with the commands of `write(VkCommandBuffer)`.
  template <class Write>
  void record(Write write) {
    commands_.reset();
    const Stopwatch span;
    VkCommandBuffer commands = commands_.begin();
    timer_.start(commands);
    write(commands);
    timer_.stop(commands);
    commands_.end();
    cpu_us_ = span.microseconds();
  }

  /// Runs what was recorded and waits.
  WorkCost submit() {
    commands_.submit();
    return {cpu_us_, timer_.take_microseconds()};
  }

 private:
  Commands commands_;
  GpuTimer timer_;
  double cpu_us_ = 0;
};

}  // namespace shadowbench
