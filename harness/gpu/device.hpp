#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "gpu/device_info.hpp"
#include "gpu/instance.hpp"
#include "gpu/memory.hpp"
#include "gpu/owned.hpp"

namespace shadowbench {

/// A headless device with one queue. Work is submitted a command buffer at a time and waited for, so nothing
/// is in flight while the host writes, and no barrier is needed from one submission to the next.
class Device : public DeviceHandle {
 public:
  explicit Device(const DeviceOptions& options);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] bool validating() const { return options_.validate; }
  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return limits_; }
  /// The most bytes that one image or buffer can have.
  [[nodiscard]] std::uint64_t max_allocation() const { return max_allocation_; }
  [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
  [[nodiscard]] std::uint32_t timestamp_bits() const { return timestamp_bits_; }

  [[nodiscard]] OwnedMemory allocate(const VkMemoryRequirements& needs, MemoryUse use) const {
    return allocator_->allocate(needs, use);
  }

  /// Throws DeviceError if the work outlasts the timeout, or if validation has said anything.
  void submit_and_wait(VkCommandBuffer commands);

  [[nodiscard]] bool labelling() const { return begin_debug_label != nullptr; }
  /// Only while `labelling`.
  void begin_label(VkCommandBuffer commands, const std::string& text) const;
  void end_label(VkCommandBuffer commands) const { end_debug_label(commands); }

  PFN_vkCmdPushDescriptorSetKHR push_descriptor_set = nullptr;
  PFN_vkCmdBeginDebugUtilsLabelEXT begin_debug_label = nullptr;
  PFN_vkCmdEndDebugUtilsLabelEXT end_debug_label = nullptr;

 private:
  void read_properties(VkPhysicalDevice physical);
  void create_device(VkPhysicalDevice physical);

  DeviceOptions options_;
  VulkanInstance instance_;
  DeviceInfo info_;
  VkPhysicalDeviceLimits limits_{};
  std::unique_ptr<MemoryAllocator> allocator_;
  std::uint64_t max_allocation_ = 0;
  std::uint32_t queue_family_ = 0;
  std::uint32_t timestamp_bits_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  Owned<VkFence, vkDestroyFence> fence_;
};

}  // namespace shadowbench
