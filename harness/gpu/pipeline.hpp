#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "gpu/buffer.hpp"

namespace shadowbench {

/// What to put in one binding: a storage buffer, or an image in the shader-read layout with its sampler.
struct Binding {
  Binding(const Buffer& storage) : buffer{storage.handle(), 0, VK_WHOLE_SIZE} {}
  Binding(VkImageView view, VkSampler sampler)
      : image{sampler, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL} {}

  VkDescriptorBufferInfo buffer{};
  VkDescriptorImageInfo image{};
};

/// One set of push descriptors, storage buffers first and then sampled images, and one block of push
/// constants. All stages see them all.
class ShaderLayout {
 public:
  ShaderLayout(const Device& device, VkPipelineBindPoint bind_point, std::uint32_t buffers,
               std::uint32_t images, std::uint32_t constant_bytes);

  void bind(VkCommandBuffer commands, std::uint32_t first_binding,
            std::initializer_list<Binding> bindings) const;

  template <class Constants>
  void push(VkCommandBuffer commands, const Constants& constants) const {
    vkCmdPushConstants(commands, layout_, stages_, 0, sizeof constants, &constants);
  }

  [[nodiscard]] VkPipelineLayout handle() const { return layout_; }

 private:
  const Device* device_;
  VkPipelineBindPoint bind_point_;
  VkShaderStageFlags stages_;
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_;
  Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
};

/// Two-sided triangles, with viewports and scissors set while recording.
struct GraphicsPipelineSpec {
  std::span<const std::uint32_t> vertex_shader;
  /// Empty to write depth alone.
  std::span<const std::uint32_t> fragment_shader;
  /// All read from binding 0, whose vertices are `vertex_stride` apart.
  std::span<const VkVertexInputAttributeDescription> attributes;
  std::uint32_t vertex_stride = 0;
  VkFormat color_format = VK_FORMAT_UNDEFINED;
  /// Tests and writes reversed depth: the greater value is nearer.
  bool depth = false;
  VkCompareOp depth_test = VK_COMPARE_OP_GREATER;
  /// Whether what lies outside the planes takes their depth, instead of being clipped.
  bool clamp_depth = false;
};

OwnedPipeline make_graphics_pipeline(const Device& device, const ShaderLayout& layout,
                                     const GraphicsPipelineSpec& spec);
OwnedPipeline make_compute_pipeline(const Device& device, const ShaderLayout& layout,
                                    std::span<const std::uint32_t> shader);

}  // namespace shadowbench
