#include "cookies/feature_array.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include "io/errors.hpp"
#include "shaders/view_layouts.h"

namespace shadowbench {
namespace {

constexpr VkImageLayout SAMPLED = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr VkImageLayout WRITTEN = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

void paint_layers(Device& device, const DeviceImage& image, VkImageLayout from,
                  const VkImageSubresourceRange& layers, glm::vec3 color) {
  Commands(device).run([&](VkCommandBuffer commands) {
    const VkClearColorValue value = {{color.r, color.g, color.b, 1}};
    image.transition(commands, from, WRITTEN);
    vkCmdClearColorImage(commands, image.handle(), WRITTEN, &value, 1, &layers);
    image.transition(commands, WRITTEN, SAMPLED);
  });
}

void refuse_oversized_array(const Device& device, std::uint32_t resolution, std::uint32_t layers) {
  constexpr double TEXEL_BYTES = 8;
  constexpr double MIB = 1 << 20;
  const VkPhysicalDeviceLimits& limits = device.limits();
  const double needed = TEXEL_BYTES * resolution * resolution * layers / MIB;
  const double allowed = static_cast<double>(device.max_allocation()) / MIB;
  if (resolution <= limits.maxImageDimension2D && layers <= limits.maxImageArrayLayers && needed < allowed) {
    return;
  }
  throw InputError(
      fmt::format("the cookie array is past the device's limits: {} layers of {} x {} texels take {:.0f} "
                  "MiB, and {} allows "
                  "{} layers, {} texels a side and under {:.0f} MiB",
                  layers, resolution, resolution, needed, device.info().name, limits.maxImageArrayLayers,
                  limits.maxImageDimension2D, allowed));
}

}  // namespace

FeatureArray::FeatureArray(Device& device) : device_(device), copy_commands_(device) {
  make_black_image(1, 1);
}

void FeatureArray::configure(std::uint32_t resolution, std::uint32_t layers) {
  refuse_oversized_array(device_, resolution, layers);
  if (copy_ == CopyState::pending) copy_ = CopyState::lost;
  copy_due_ = false;
  make_black_image(resolution, layers);
  resolution_ = resolution;
  filled_.assign(layers, false);
  ++configurations_;
}

void FeatureArray::make_black_image(std::uint32_t resolution, std::uint32_t layers) {
  image_.emplace(device_, ImageShape{.format = FEATURE_FORMAT,
                                     .width = resolution,
                                     .height = resolution,
                                     .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                     .layers = layers,
                                     .view = VK_IMAGE_VIEW_TYPE_2D_ARRAY});
  paint_layers(device_, *image_, VK_IMAGE_LAYOUT_UNDEFINED, image_->whole(), glm::vec3(0));
}

void FeatureArray::bake(std::uint32_t layer, glm::vec3 color) {
  // A copy from an earlier frame must not land on top of this.
  if (copy_layer_ == layer) finish_due_copy();
  paint_layers(device_, *image_, SAMPLED, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, layer, 1},
               glm::min(color, shader::BRIGHTEST_COOKIE));
  filled_.at(layer) = true;
}

void FeatureArray::start_copy(const DeviceImage& source, std::uint32_t layer) {
  copy_commands_.record([&](VkCommandBuffer commands) {
    const VkImageCopy region = {.srcSubresource = source.layer(0),
                                .dstSubresource = image_->layer(layer),
                                .extent = {resolution_, resolution_, 1}};
    image_->transition(commands, SAMPLED, WRITTEN);
    vkCmdCopyImage(commands, source.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image_->handle(), WRITTEN,
                   1, &region);
    image_->transition(commands, WRITTEN, SAMPLED);
  });
  copy_ = CopyState::pending;
  copy_layer_ = layer;
}

void FeatureArray::finish_due_copy() {
  if (!std::exchange(copy_due_, false)) return;
  copy_cost_ = copy_commands_.submit();
  copy_ = CopyState::finished;
  filled_[copy_layer_] = true;
}

CopyState FeatureArray::copy_state() {
  finish_due_copy();
  return copy_;
}

bool FeatureArray::filled(std::uint32_t layer) {
  finish_due_copy();
  return layer < filled_.size() && filled_[layer];
}

}  // namespace shadowbench
