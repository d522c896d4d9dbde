#include "cookies/fill_rasterizer.hpp"

#include <limits>

#include <shaders/cookie_fill.frag.h>
#include <shaders/whole_target.vert.h>
#include <glm/common.hpp>

#include "cookies/feature_array.hpp"
#include "shaders/view_layouts.h"

namespace shadowbench {

FillPipeline::FillPipeline(const Device& device)
    : layout(device, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, 1, sizeof(shader::FillConstants)),
      pipeline(make_graphics_pipeline(device, layout,
                                      {.vertex_shader = WHOLE_TARGET_VERT,
                                       .fragment_shader = COOKIE_FILL_FRAG,
                                       .color_format = FEATURE_FORMAT})),
      sampler(make_sampler(device, VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                           VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)) {}

FillRasterizer::FillRasterizer(Device& device, const FillPipeline& pipeline)
    : device_(device), pipeline_(pipeline), commands_(device) {}

void FillRasterizer::make_room(std::optional<DeviceImage>& image, std::uint32_t width,
                               std::uint32_t height) const {
  if (image && image->shape().width == width && image->shape().height == height) return;
  image.emplace(device_, ImageShape{FEATURE_FORMAT, width, height,
                                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
}

WorkCost FillRasterizer::rasterize(const CookieImage& image, glm::vec3 scale, std::uint32_t resolution) {
  make_room(rows_, resolution, image.height);
  make_room(result_, resolution, resolution);
  // An infinite scale would turn black into NaN.
  scale = glm::min(scale, std::numeric_limits<float>::max());
  commands_.record([&](VkCommandBuffer commands) {
    const auto stretch = [&](VkImageView source, std::uint32_t axis, const DeviceImage& target,
                             VkImageLayout layout) {
      overwrite_color_image(commands, target, [&] {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.pipeline);
        pipeline_.layout.bind(commands, 0, {{source, pipeline_.sampler}});
        pipeline_.layout.push(commands, shader::FillConstants{scale, axis, resolution});
        vkCmdDraw(commands, 3, 1, 0, 0);
      });
      target.transition(commands, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, layout);
    };
    stretch(image.view, 0, *rows_, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    stretch(rows_->view(), 1, *result_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  });
  return commands_.submit();
}

WorkCost FillRasterizer::resize_result(std::uint32_t resolution) {
  const std::optional<DeviceImage> before = std::exchange(result_, std::nullopt);
  Commands(device_).run([&before](VkCommandBuffer commands) {
    before->transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                       VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  });
  return rasterize({before->view(), before->shape().height}, glm::vec3(1), resolution);
}

}  // namespace shadowbench
