#pragma once

#include <cstdint>
#include <optional>

#include <glm/vec3.hpp>

#include "gpu/device_image.hpp"
#include "gpu/metered_commands.hpp"
#include "gpu/pipeline.hpp"

namespace shadowbench {

/// An image that a fill can read. Its owner keeps it ready to be sampled, and may swap it between frames.
struct CookieImage {
  VkImageView view = VK_NULL_HANDLE;
  std::uint32_t height = 0;
};

/// Slow to make, so rasterizers share it.
struct FillPipeline {
  explicit FillPipeline(const Device& device);

  ShaderLayout layout;
  OwnedPipeline pipeline;
  OwnedSampler sampler;
};

/// Stretches images to a layer's size with a tent filter: bilinear where they grow, and as wide as a layer's
/// texel where they shrink, so that every pixel counts.
class FillRasterizer {
 public:
  FillRasterizer(Device& device, const FillPipeline& pipeline);

  /// Makes the result `mix(1, rgb * scale, alpha)`, and waits.
  WorkCost rasterize(const CookieImage& image, glm::vec3 scale, std::uint32_t resolution);
  /// Stretches the result itself, for when its image is gone.
  WorkCost resize_result(std::uint32_t resolution);

  /// A transfer source.
  [[nodiscard]] const DeviceImage& result() const { return result_.value(); }

 private:
  void make_room(std::optional<DeviceImage>& image, std::uint32_t width, std::uint32_t height) const;

  Device& device_;
  const FillPipeline& pipeline_;
  MeteredCommands commands_;
  /// The image stretched across, but not yet down.
  std::optional<DeviceImage> rows_;
  std::optional<DeviceImage> result_;
};

}  // namespace shadowbench
