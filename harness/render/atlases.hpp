#pragma once

#include <array>
#include <optional>

#include <shadow_cache/faces.hpp>

#include "gpu/commands.hpp"
#include "gpu/device_image.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

inline constexpr std::array LIGHT_KINDS = {LightKind::point, LightKind::spot};

/// The layout that an atlas is in between submissions.
inline constexpr VkImageLayout ATLAS_LAYOUT = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

/// The array layer that holds one face of a light's row.
inline std::uint32_t atlas_layer(const LightState& light, std::uint32_t face) {
  return static_cast<std::uint32_t>(light.row) * shadow_cache::face_count(light.kind) + face;
}

/// The point and the spot atlas. Each face is an array layer, so all faces share one viewport: one draw can
/// reach any number of them, and a map's bits do not depend on its row.
class Atlases {
 public:
  /// Throws InputError, with the numbers, if the layout is past the device's limits.
  Atlases(Device& device, const shadow_cache::AtlasLayout& layout);

  [[nodiscard]] const shadow_cache::AtlasLayout& layout() const { return layout_; }
  [[nodiscard]] Device& device() const { return *device_; }

  /// An atlas without rows is a single texel, so that there is always something to bind.
  [[nodiscard]] const DeviceImage& image(LightKind kind) const {
    return images_[static_cast<std::size_t>(kind)];
  }

  /// The static layer of `layered`, made when it is first asked for.
  const DeviceImage& static_image(LightKind kind);

 private:
  [[nodiscard]] DeviceImage make_image(LightKind kind) const;

  Device* device_;
  shadow_cache::AtlasLayout layout_;
  std::array<DeviceImage, 2> images_;
  std::array<std::optional<DeviceImage>, 2> static_images_;
};

}  // namespace shadowbench
