#pragma once

#include <cstddef>

#include "gpu/device.hpp"

namespace shadowbench {

/// A buffer that grows on demand, mapped unless it is for the device alone.
class Buffer {
 public:
  Buffer(const Device& device, VkBufferUsageFlags usage, MemoryUse memory)
      : device_(&device), usage_(usage), memory_use_(memory) {}

  /// Makes room for `bytes`. Returns true if that took a new buffer, whose contents are undefined; no
  /// recorded command may still name the old one.
  bool reserve(std::size_t bytes) {
    if (bytes <= capacity_ && capacity_ > 0) return false;
    grow(bytes);
    return true;
  }

  template <class T>
  [[nodiscard]] T* mapped() const {
    return static_cast<T*>(mapped_);
  }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] VkBuffer handle() const { return buffer_; }

 private:
  void grow(std::size_t bytes);

  const Device* device_;
  VkBufferUsageFlags usage_;
  MemoryUse memory_use_;
  OwnedMemory memory_;
  Owned<VkBuffer, vkDestroyBuffer> buffer_;
  std::size_t capacity_ = 0;
  void* mapped_ = nullptr;
};

}  // namespace shadowbench
