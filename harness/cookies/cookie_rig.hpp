// For tests: the array and its queue on lavapipe, with ways to put images in and read layers out.
#pragma once

#include <cmath>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <glm/gtc/packing.hpp>

#include "cookies/feature_array.hpp"
#include "cookies/fill_queue.hpp"
#include "cookies/fill_rasterizer.hpp"
#include "gpu/uploader.hpp"
#include "image/image.hpp"
#include "testing/test_device.hpp"

namespace shadowbench {

using LayerTexels = Image<glm::vec4>;

// NOLINTNEXTLINE(readability-identifier-naming): GoogleMock's style.
MATCHER_P3(AllNear, r, g, b, "") {
  for (const glm::vec4& texel : arg.pixels) {
    const glm::vec3 wanted(r, g, b);
    if (glm::length(glm::vec3(texel) - wanted) <= 0.004F * std::max(1.0F, glm::length(wanted))) continue;
    *result_listener << "has " << texel.r << ", " << texel.g << ", " << texel.b;
    return false;
  }
  return !arg.pixels.empty();
}

struct CookieRig {
  std::shared_ptr<const CookieImage> upload(const ColorImage& pixels) {
    const DeviceImage& image =
        images.emplace_back(device, ImageShape{VK_FORMAT_R8G8B8A8_SRGB, pixels.width, pixels.height,
                                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    Uploader uploader(device);
    uploader.upload(as_bytes(std::span(pixels.pixels)), image);
    uploader.flush();
    return std::make_shared<const CookieImage>(CookieImage{image.view(), pixels.height});
  }

  LayerTexels texels(std::uint32_t layer) {
    constexpr VkImageLayout READ = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    constexpr VkImageLayout SOURCE = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    LayerTexels read(array.resolution(), array.resolution());
    Buffer buffer(device, VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer);
    buffer.reserve(read.pixels.size() * sizeof(std::uint64_t));
    Commands(device).run([&](VkCommandBuffer commands) {
      const DeviceImage& image = array.image();
      const VkBufferImageCopy region = {.imageSubresource = image.layer(layer),
                                        .imageExtent = {read.width, read.height, 1}};
      image.transition(commands, READ, SOURCE);
      vkCmdCopyImageToBuffer(commands, image.handle(), SOURCE, buffer.handle(), 1, &region);
      image.transition(commands, SOURCE, READ);
      make_visible_to_host(commands);
    });
    std::ranges::transform(std::span(buffer.mapped<std::uint64_t>(), read.pixels.size()), read.pixels.begin(),
                           [](std::uint64_t halves) { return glm::unpackHalf4x16(halves); });
    return read;
  }

  Device& device = test_device();
  std::list<DeviceImage> images;
  FeatureArray array{device};
  FillPipeline pipeline{device};
  FillRasterizer rasterizer{device, pipeline};
  std::vector<std::string> warnings;
  FillQueue queue{array, rasterizer, [this](const std::string& message) { warnings.push_back(message); }};
};

/// The layer that one fill makes of the pixels.
inline LayerTexels filled_with(const ColorImage& pixels, std::uint32_t resolution, float gain = 1,
                               glm::vec3 tint = glm::vec3(1)) {
  CookieRig rig;
  const auto image = rig.upload(pixels);
  rig.queue.configure(resolution, 1);
  rig.queue.fill({image, 0, gain, tint});
  for (int frame = 0; frame < 3; ++frame) {
    rig.queue.begin_frame();
    rig.queue.turn();
  }
  return rig.texels(0);
}

}  // namespace shadowbench
