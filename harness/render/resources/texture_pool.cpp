#include "render/resources/texture_pool.hpp"

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

void ensure_image(std::optional<DeviceImage>& image, const Device& device, const ColorImage& pixels,
                  VkImageUsageFlags usage) {
  if (image && image->shape().width == pixels.width && image->shape().height == pixels.height) return;
  image.emplace(device, ImageShape{COLOR_TEXTURE_FORMAT, pixels.width, pixels.height,
                                   usage | VK_IMAGE_USAGE_SAMPLED_BIT});
}

}  // namespace

TexturePool::TexturePool(const Device& device, const Pipelines& pipelines)
    : device_(device), pipelines_(pipelines) {}

void TexturePool::sync(const WorldState& state, Uploader& uploader) {
  if (!white_.generation) {
    update(white_, {.pixels = std::make_shared<ColorImage>(1, 1, Rgba{255, 255, 255, 255})}, 0, uploader);
  }
  textures_.resize(state.textures.size());
  for (std::size_t index = 0; index < textures_.size(); ++index) {
    const TextureSlot& slot = state.textures[index];
    if (!slot.pixels) {
      textures_[index] = {};
    } else if (textures_[index].generation != slot.generation) {
      update(textures_[index], slot, state.frame, uploader);
    }
  }
}

void TexturePool::update(Texture& texture, const TextureSlot& slot, std::uint32_t frame, Uploader& uploader) {
  const ColorImage& pixels = *slot.pixels;
  const std::uint32_t limit = device_.limits().maxImageDimension2D;
  if (pixels.width > limit || pixels.height > limit) {
    throw InputError(fmt::format("texture \"{}\" is {} x {}, and {} allows {} a side", printable(slot.name),
                                 pixels.width, pixels.height, device_.info().name, limit));
  }
  texture.generation = slot.generation;
  texture.sampler = pipelines_.sampler(slot.nearest, slot.wrap_u, slot.wrap_v);
  if (std::exchange(texture.pixels, slot.pixels) != slot.pixels) {
    ensure_image(texture.uploaded, device_, pixels, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    uploader.upload(as_bytes(std::span(pixels.pixels)), *texture.uploaded);
  }
  if (slot.live) {
    ensure_image(texture.live_target, device_, pixels, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    draw_live(texture, frame, uploader.commands());
  } else {
    texture.live_target.reset();
  }
}

void TexturePool::draw_live(const Texture& texture, std::uint32_t frame, VkCommandBuffer commands) const {
  const DeviceImage& target = *texture.live_target;
  overwrite_color_image(commands, target, [&] {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.live_texture);
    pipelines_.live_texture_layout.bind(commands, 0, {{texture.uploaded->view(), pipelines_.nearest}});
    pipelines_.live_texture_layout.push(commands, frame);
    vkCmdDraw(commands, 3, 1, 0, 0);
  });
  target.transition(commands, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

const TexturePool::Texture& TexturePool::texture_at(std::int32_t slot) const {
  return slot == shadow_cache::NO_TEXTURE ? white_ : textures_[static_cast<std::size_t>(slot)];
}

const DeviceImage& TexturePool::image(std::int32_t slot) const {
  const Texture& texture = texture_at(slot);
  return *(texture.live_target ? texture.live_target : texture.uploaded);
}

Binding TexturePool::binding(std::int32_t slot) const {
  return {image(slot).view(), texture_at(slot).sampler};
}

}  // namespace shadowbench
