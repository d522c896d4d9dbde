#pragma once

#include <cstdint>
#include <functional>

#include "gpu/device.hpp"

namespace shadowbench {

struct ImageShape {
  VkFormat format = VK_FORMAT_UNDEFINED;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  VkImageUsageFlags usage = 0;
  std::uint32_t layers = 1;
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
};

/// An image of one level, with a view of all of it. Its layout starts undefined and is the owner's to track.
class DeviceImage {
 public:
  DeviceImage(const Device& device, const ImageShape& shape);

  [[nodiscard]] VkImage handle() const { return image_; }
  [[nodiscard]] VkImageView view() const { return view_; }
  [[nodiscard]] const ImageShape& shape() const { return shape_; }
  [[nodiscard]] VkImageSubresourceRange whole() const;
  [[nodiscard]] VkImageSubresourceLayers layer(std::uint32_t index) const {
    return {whole().aspectMask, 0, index, 1};
  }

  /// Changes the layout, ordering all earlier commands on the image before all later ones.
  void transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const;

 private:
  ImageShape shape_;
  OwnedMemory memory_;
  Owned<VkImage, vkDestroyImage> image_;
  OwnedImageView view_;
};

/// Renders with `draw`, which must cover every pixel, and leaves the image a colour attachment.
void overwrite_color_image(VkCommandBuffer commands, const DeviceImage& target,
                           const std::function<void()>& draw);

OwnedSampler make_sampler(const Device& device, VkFilter filter, VkSamplerAddressMode wrap_u,
                          VkSamplerAddressMode wrap_v);

}  // namespace shadowbench
