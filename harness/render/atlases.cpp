#include "render/atlases.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "gpu/requirements.hpp"
#include "io/errors.hpp"

namespace shadowbench {
namespace {

/// Nearer than almost any caster, so that drawing without a clear cannot hide it either.
constexpr float NEVER_DRAWN = 0.75F;

shadow_cache::AtlasLayout within_limits(const shadow_cache::AtlasLayout& layout, const Device& device) {
  const VkPhysicalDeviceLimits& limits = device.limits();
  const std::uint32_t max_size =
      std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
  const std::uint32_t max_faces = std::min(limits.maxImageArrayLayers, limits.maxFramebufferLayers);
  for (const LightKind kind : LIGHT_KINDS) {
    const std::uint64_t faces = std::uint64_t{layout.rows(kind)} * shadow_cache::face_count(kind);
    const std::uint32_t size = layout.face_size(kind);
    const double bytes = static_cast<double>(faces) * size * size * sizeof(float);
    if (faces == 0 ||
        (size <= max_size && faces <= max_faces && bytes < static_cast<double>(device.max_allocation())))
      continue;
    constexpr double MIB = 1 << 20;
    throw InputError(fmt::format(
        "the {} atlas is past the device's limits: {} rows make {} faces of {} x {} texels and {:.0f} MiB, "
        "and {} allows {} "
        "faces, {} texels a side and under {:.0f} MiB. Use fewer lights or a smaller --size.",
        kind == LightKind::point ? "point" : "spot", layout.rows(kind), faces, size, size, bytes / MIB,
        device.info().name, max_faces, max_size, static_cast<double>(device.max_allocation()) / MIB));
  }
  return layout;
}

}  // namespace

Atlases::Atlases(Device& device, const shadow_cache::AtlasLayout& layout)
    : device_(&device),
      layout_(within_limits(layout, device)),
      images_{make_image(LightKind::point), make_image(LightKind::spot)} {}

const DeviceImage& Atlases::static_image(LightKind kind) {
  std::optional<DeviceImage>& image = static_images_[static_cast<std::size_t>(kind)];
  if (!image) image.emplace(make_image(kind));
  return *image;
}

DeviceImage Atlases::make_image(LightKind kind) const {
  const std::uint32_t faces = layout_.rows(kind) * shadow_cache::face_count(kind);
  const std::uint32_t size = faces == 0 ? 1 : layout_.face_size(kind);
  DeviceImage image(*device_,
                    {.format = DEPTH_FORMAT,
                     .width = size,
                     .height = size,
                     .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                     .layers = std::max(faces, 1U),
                     .view = VK_IMAGE_VIEW_TYPE_2D_ARRAY});
  Commands(*device_).run([&image](VkCommandBuffer commands) {
    const VkClearDepthStencilValue never_drawn = {NEVER_DRAWN, 0};
    const VkImageSubresourceRange whole = image.whole();
    image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearDepthStencilImage(commands, image.handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &never_drawn,
                                1, &whole);
    image.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, ATLAS_LAYOUT);
  });
  return image;
}

}  // namespace shadowbench
