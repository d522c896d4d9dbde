#pragma once

#include <cstddef>
#include <span>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "gpu/device_image.hpp"

namespace shadowbench {

/// Gathers copies to the device into as few submissions as its staging buffer allows.
class Uploader {
 public:
  explicit Uploader(Device& device);

  void upload(std::span<const std::byte> bytes, const Buffer& target, std::size_t offset);
  /// Replaces the image's first layer, and leaves the image ready to be sampled.
  void upload(std::span<const std::byte> bytes, const DeviceImage& target);

  /// For commands that must run in order with the copies.
  VkCommandBuffer commands();

  /// Runs what is pending and waits. It costs nothing if nothing is.
  void flush();

 private:
  std::size_t stage(std::span<const std::byte> bytes);

  Commands commands_;
  VkCommandBuffer pending_ = VK_NULL_HANDLE;
  Buffer staging_;
  std::size_t staged_ = 0;
};

}  // namespace shadowbench
