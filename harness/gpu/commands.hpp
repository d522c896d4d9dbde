#pragma once

#include <cstdint>

#include "gpu/device.hpp"

namespace shadowbench {

/// One command buffer with a pool of its own, recorded and submitted over and over.
class Commands {
 public:
  explicit Commands(Device& device);

  /// Drops what was recorded. `begin` does so itself if it must; call this to keep the cost out of a timing.
  void reset();
  VkCommandBuffer begin();
  void end();
  /// Runs what was recorded and waits.
  void submit();

  /// Records with `record(VkCommandBuffer)`, runs it and waits.
  template <class Record>
  void run(Record record) {
    record(begin());
    end();
    submit();
  }

 private:
  Device* device_;
  Owned<VkCommandPool, vkDestroyCommandPool> pool_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
  bool used_ = false;
};

/// Lets later commands, and the host once it has waited, use what earlier commands wrote to buffers.
void make_visible_to_host(VkCommandBuffer commands);

/// Sets one viewport and one scissor over a whole target.
void set_whole_viewport(VkCommandBuffer commands, std::uint32_t width, std::uint32_t height);

/// Times a span of one command buffer on the device.
class GpuTimer {
 public:
  explicit GpuTimer(const Device& device);

  void start(VkCommandBuffer commands) const;
  void stop(VkCommandBuffer commands) const;
  /// Call once after each submission that holds the span.
  double take_microseconds();

 private:
  const Device* device_;
  Owned<VkQueryPool, vkDestroyQueryPool> queries_;
};

}  // namespace shadowbench
