// Device memory. Small textures share allocations, because Vulkan promises only 4,096 at a time. So do small
// mapped buffers, because they grow inside timed frames, and a GPU's driver can take 0.4 ms to allocate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "gpu/owned.hpp"

namespace shadowbench {

enum class MemoryUse : std::uint8_t {
  /// Only the device touches it.
  device,
  /// The same, for a colour image, of which a scene can have very many.
  texture,
  /// The host writes it on every frame and shaders read it. Reading it back is slow.
  stream,
  /// The host writes or reads it, and the device copies from or to it.
  transfer,
};

class MemoryBlock;

/// A range of one allocation, which lives at least as long as its ranges.
struct MemoryRange {
  VkDeviceMemory handle = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  /// The range's first byte, for `stream` and `transfer`.
  std::byte* mapped = nullptr;
};
using OwnedMemory = std::shared_ptr<const MemoryRange>;

/// It must outlive what it gives out.
class MemoryAllocator {
 public:
  MemoryAllocator(const DeviceHandle& device, std::string device_name,
                  const VkPhysicalDeviceMemoryProperties& offered, std::uint32_t most_allocations)
      : device_(device),
        device_name_(std::move(device_name)),
        offered_(offered),
        most_allocations_(most_allocations) {}

  /// Throws DeviceError if the device has no room, or allows no more allocations.
  OwnedMemory allocate(const VkMemoryRequirements& needs, MemoryUse use);

 private:
  struct Pool {
    /// The newest has the most room, so it is first.
    std::vector<std::weak_ptr<MemoryBlock>> blocks;
    /// Outlives its ranges, so that the next scene finds it.
    std::shared_ptr<MemoryBlock> newest;
  };

  std::shared_ptr<MemoryBlock> new_block(VkDeviceSize size, std::uint32_t type_bits, MemoryUse use);

  const DeviceHandle& device_;
  std::string device_name_;
  VkPhysicalDeviceMemoryProperties offered_;
  std::uint32_t most_allocations_;
  std::uint32_t allocations_ = 0;
  /// By use, memory types and alignment. Buffers and images are then never neighbours, and ranges which are
  /// multiples of the alignment need no padding.
  std::map<std::tuple<MemoryUse, std::uint32_t, VkDeviceSize>, Pool> pools_;
};

}  // namespace shadowbench
