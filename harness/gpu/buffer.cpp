#include "gpu/buffer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/errors.hpp"

namespace shadowbench {

void Buffer::grow(std::size_t bytes) {
  constexpr std::size_t SMALLEST = 4096;
  std::uint64_t limit = device_->max_allocation();
  if ((usage_ & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) != 0) {
    limit = std::min<std::uint64_t>(limit, device_->limits().maxStorageBufferRange);
  }
  if (bytes > limit) {
    throw InputError(fmt::format("the scene needs a buffer of {} bytes, and {} allows {}", bytes,
                                 device_->info().name, limit));
  }
  const std::size_t size = std::min<std::uint64_t>(limit, std::max({bytes, 2 * capacity_, SMALLEST}));

  capacity_ = 0;
  buffer_ = {};
  memory_ = {};
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage_};
  buffer_ = {*device_, vkCreateBuffer, info, "create a buffer"};
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_->device, buffer_, &needs);
  memory_ = device_->allocate(needs, memory_use_);
  vk_check(vkBindBufferMemory(device_->device, buffer_, memory_->handle, memory_->offset), "bind a buffer");
  mapped_ = memory_->mapped;
  capacity_ = size;
}

}  // namespace shadowbench
