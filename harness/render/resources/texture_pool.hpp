#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/uploader.hpp"
#include "render/pipelines.hpp"

namespace shadowbench {

class TexturePool {
 public:
  TexturePool(const Device& device, const Pipelines& pipelines);

  void sync(const WorldState& state, Uploader& uploader);

  /// What a slot shows on this frame, sampled with its filter and wrap modes. NO_TEXTURE gives white.
  [[nodiscard]] Binding binding(std::int32_t slot) const;
  [[nodiscard]] const DeviceImage& image(std::int32_t slot) const;

 private:
  struct Texture {
    std::optional<std::uint32_t> generation;
    std::shared_ptr<const ColorImage> pixels;
    std::optional<DeviceImage> uploaded;
    std::optional<DeviceImage> live_target;
    VkSampler sampler = VK_NULL_HANDLE;
  };

  [[nodiscard]] const Texture& texture_at(std::int32_t slot) const;
  void update(Texture& texture, const TextureSlot& slot, std::uint32_t frame, Uploader& uploader);
  void draw_live(const Texture& texture, std::uint32_t frame, VkCommandBuffer commands) const;

  const Device& device_;
  const Pipelines& pipelines_;
  Texture white_;
  std::vector<Texture> textures_;
};

}  // namespace shadowbench
