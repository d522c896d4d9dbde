#pragma once

#include <array>

#include "gpu/device_image.hpp"
#include "gpu/pipeline.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

inline constexpr VkFormat COLOR_TEXTURE_FORMAT = VK_FORMAT_R8G8B8A8_SRGB;

struct CasterPipelines {
  OwnedPipeline opaque;
  OwnedPipeline cutout;
};

struct Pipelines {
  explicit Pipelines(const Device& device);

  /// The shadow layout's bindings: models, views, entries, and for cutouts alone, materials and a texture.
  /// A restore puts its rectangles and the static layer in the last two.
  static constexpr std::uint32_t FIRST_CUTOUT_BINDING = 3;

  ShaderLayout shadow_layout;
  /// By projection.
  std::array<CasterPipelines, 2> casters;
  OwnedPipeline restore;
  ShaderLayout live_texture_layout;
  OwnedPipeline live_texture;
  ShaderLayout compare_layout;
  OwnedPipeline compare;

  OwnedSampler nearest;
  /// Bilinear and then nearest, each by wrap mode in u, then in v.
  std::array<std::array<std::array<OwnedSampler, 3>, 3>, 2> samplers;

  [[nodiscard]] VkSampler sampler(bool is_nearest, Wrap u, Wrap v) const {
    return samplers[is_nearest ? 1 : 0][static_cast<std::size_t>(u)][static_cast<std::size_t>(v)];
  }
  [[nodiscard]] VkSampler bilinear(Wrap u, Wrap v) const { return sampler(false, u, v); }
};

}  // namespace shadowbench
