#include "render/shadows/atlases.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "gpu/requirements.hpp"
#include "io/errors.hpp"

namespace shadowbench {
namespace {

void refuse_past_limits(std::span<const shadow_cache::AtlasShape> shapes, const Device& device) {
  const VkPhysicalDeviceLimits& limits = device.limits();
  const std::uint32_t max_size =
      std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
  const std::uint32_t max_faces = std::min(limits.maxImageArrayLayers, limits.maxFramebufferLayers);
  for (const shadow_cache::AtlasShape& shape : shapes) {
    const std::uint64_t faces = shape.layers();
    const std::uint32_t size = shape.size;
    const double bytes = static_cast<double>(faces) * size * size * sizeof(float);
    if (faces == 0 ||
        (size <= max_size && faces <= max_faces && bytes < static_cast<double>(device.max_allocation())))
      continue;
    constexpr double MIB = 1 << 20;
    throw InputError(fmt::format(
        "the {} atlas is past the device's limits: {} rows make {} faces of {} x {} texels and {:.0f} MiB, "
        "and {} allows {} "
        "faces, {} texels a side and under {:.0f} MiB. Use fewer lights or a smaller --size.",
        shape.name, shape.rows, faces, size, size, bytes / MIB, device.info().name, max_faces, max_size,
        static_cast<double>(device.max_allocation()) / MIB));
  }
}

}  // namespace

Atlases::Atlases(Device& device, const WorldState& state)
    : device_(&device), layout_(state.atlas), shapes_(atlas_shapes(state)) {
  refuse_past_limits(shapes_, device);
  for (std::uint32_t atlas = 0; atlas < ATLASES; ++atlas) images_.push_back(make_image(atlas, ATLAS_LAYOUT));
}

const DeviceImage& Atlases::static_image(std::uint32_t atlas) {
  std::optional<DeviceImage>& image = static_images_[atlas];
  if (!image) image.emplace(make_image(atlas, STATIC_LAYER_LAYOUT));
  return *image;
}

DeviceImage Atlases::make_image(std::uint32_t atlas, VkImageLayout resting) const {
  const shadow_cache::AtlasShape& shape = shapes_[atlas];
  const auto faces = static_cast<std::uint32_t>(shape.layers());
  const std::uint32_t size = faces == 0 ? 1 : shape.size;
  DeviceImage image(*device_,
                    {.format = DEPTH_FORMAT,
                     .width = size,
                     .height = size,
                     .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                     .layers = std::max(faces, 1U),
                     .view = VK_IMAGE_VIEW_TYPE_2D_ARRAY});
  Commands(*device_).run([&](VkCommandBuffer commands) {
    const VkClearDepthStencilValue never_drawn = {NEVER_DRAWN, 0};
    const VkImageSubresourceRange whole = image.whole();
    image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearDepthStencilImage(commands, image.handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &never_drawn,
                                1, &whole);
    image.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, resting);
  });
  return image;
}

}  // namespace shadowbench
