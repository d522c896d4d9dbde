#pragma once

#include <array>
#include <optional>
#include <vector>

#include "gpu/commands.hpp"
#include "gpu/device_image.hpp"
#include "scene/frame_views.hpp"

namespace shadowbench {

/// What a new atlas holds: nearer than almost any caster, so that drawing without a clear cannot hide it.
inline constexpr float NEVER_DRAWN = 0.75F;

/// The layout that an atlas is in between submissions.
inline constexpr VkImageLayout ATLAS_LAYOUT = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
/// The same for its static layer, which is read far more often than it is drawn.
inline constexpr VkImageLayout STATIC_LAYER_LAYOUT = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

/// Every atlas of a scene. Each face of a row is an array layer, so they all share one viewport: one draw can
/// reach any number of them, and a map's bits do not depend on its row.
class Atlases {
 public:
  /// Throws InputError, with the numbers, if the layout is past the device's limits.
  Atlases(Device& device, const WorldState& state);

  [[nodiscard]] const shadow_cache::AtlasLayout& layout() const { return layout_; }
  [[nodiscard]] Device& device() const { return *device_; }

  /// An atlas without rows is a single texel, so that there is always something to bind.
  [[nodiscard]] const DeviceImage& image(std::uint32_t atlas) const { return images_[atlas]; }
  [[nodiscard]] const std::vector<DeviceImage>& images() const { return images_; }

  /// The static layer of `layered`, made when it is first asked for.
  const DeviceImage& static_image(std::uint32_t atlas);

 private:
  [[nodiscard]] DeviceImage make_image(std::uint32_t atlas, VkImageLayout resting) const;

  Device* device_;
  shadow_cache::AtlasLayout layout_;
  std::array<shadow_cache::AtlasShape, ATLASES> shapes_;
  std::vector<DeviceImage> images_;
  std::array<std::optional<DeviceImage>, ATLASES> static_images_;
};

}  // namespace shadowbench
