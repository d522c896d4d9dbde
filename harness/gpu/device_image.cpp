#include "gpu/device_image.hpp"

#include "gpu/commands.hpp"
#include "gpu/requirements.hpp"

namespace shadowbench {

DeviceImage::DeviceImage(const Device& device, const ImageShape& shape) : shape_(shape) {
  const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = shape.format,
                                  .extent = {shape.width, shape.height, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = shape.layers,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = shape.usage};
  image_ = {device, vkCreateImage, info, "create an image"};
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device.device, image_, &needs);
  memory_ = device.allocate(needs, shape.format == DEPTH_FORMAT ? MemoryUse::device : MemoryUse::texture);
  vk_check(vkBindImageMemory(device.device, image_, memory_->handle, memory_->offset), "bind an image");

  const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = image_,
                                      .viewType = shape.view,
                                      .format = shape.format,
                                      .subresourceRange = whole()};
  view_ = {device, vkCreateImageView, view, "create an image view"};
}

VkImageSubresourceRange DeviceImage::whole() const {
  const VkImageAspectFlags aspect =
      shape_.format == DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  return {aspect, 0, 1, 0, shape_.layers};
}

void DeviceImage::transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
  const VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image_,
      .subresourceRange = whole()};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
}

void overwrite_color_image(VkCommandBuffer commands, const DeviceImage& target,
                           const std::function<void()>& draw) {
  const ImageShape& shape = target.shape();
  target.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = target.view(),
                                           .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                     .renderArea = {{0, 0}, {shape.width, shape.height}},
                                     .layerCount = 1,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &color};
  vkCmdBeginRendering(commands, &rendering);
  set_whole_viewport(commands, shape.width, shape.height);
  draw();
  vkCmdEndRendering(commands);
}

OwnedSampler make_sampler(const Device& device, VkFilter filter, VkSamplerAddressMode wrap_u,
                          VkSamplerAddressMode wrap_v) {
  const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = filter,
                                    .minFilter = filter,
                                    .addressModeU = wrap_u,
                                    .addressModeV = wrap_v};
  return {device, vkCreateSampler, info, "create a sampler"};
}

}  // namespace shadowbench
