#include "gpu/uploader.hpp"

#include <algorithm>
#include <cstring>

namespace shadowbench {

Uploader::Uploader(Device& device)
    : commands_(device), staging_(device, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, MemoryUse::transfer) {}

std::size_t Uploader::stage(std::span<const std::byte> bytes) {
  constexpr std::size_t ALIGNMENT = 16;
  constexpr std::size_t SMALLEST = 256 << 10;
  if (staged_ + bytes.size() > staging_.capacity()) {
    flush();
    staging_.reserve(std::max(bytes.size(), SMALLEST));
  }
  std::memcpy(staging_.mapped<std::byte>() + staged_, bytes.data(), bytes.size());
  return std::exchange(staged_, (staged_ + bytes.size() + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
}

void Uploader::upload(std::span<const std::byte> bytes, const Buffer& target, std::size_t offset) {
  if (bytes.empty()) return;
  const VkBufferCopy region = {stage(bytes), offset, bytes.size()};
  vkCmdCopyBuffer(commands(), staging_.handle(), target.handle(), 1, &region);
}

void Uploader::upload(std::span<const std::byte> bytes, const DeviceImage& target) {
  const VkBufferImageCopy region = {.bufferOffset = stage(bytes),
                                    .imageSubresource = target.layer(0),
                                    .imageExtent = {target.shape().width, target.shape().height, 1}};
  target.transition(commands(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  vkCmdCopyBufferToImage(commands(), staging_.handle(), target.handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                         1, &region);
  target.transition(commands(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

VkCommandBuffer Uploader::commands() {
  if (pending_ == VK_NULL_HANDLE) pending_ = commands_.begin();
  return pending_;
}

void Uploader::flush() {
  staged_ = 0;
  if (std::exchange(pending_, VK_NULL_HANDLE) == VK_NULL_HANDLE) return;
  commands_.end();
  commands_.submit();
}

}  // namespace shadowbench
