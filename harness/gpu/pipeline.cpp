#include "gpu/pipeline.hpp"

#include <array>

#include "gpu/requirements.hpp"

namespace shadowbench {
namespace {

constexpr std::uint32_t MAX_BINDINGS = 12;

/// Null for no code.
Owned<VkShaderModule, vkDestroyShaderModule> load_shader(const Device& device,
                                                         std::span<const std::uint32_t> code) {
  if (code.empty()) return {};
  const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = code.size_bytes(),
                                         .pCode = code.data()};
  return {device, vkCreateShaderModule, info, "load a shader"};
}

VkPipelineShaderStageCreateInfo shader_stage(VkShaderStageFlagBits stage, VkShaderModule shader) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = shader,
          .pName = "main"};
}

}  // namespace

ShaderLayout::ShaderLayout(const Device& device, VkPipelineBindPoint bind_point, std::uint32_t buffers,
                           std::uint32_t images, std::uint32_t constant_bytes)
    : device_(&device),
      bind_point_(bind_point),
      stages_(bind_point == VK_PIPELINE_BIND_POINT_COMPUTE
                  ? VkShaderStageFlags{VK_SHADER_STAGE_COMPUTE_BIT}
                  : VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT) {
  std::array<VkDescriptorSetLayoutBinding, MAX_BINDINGS> bindings{};
  for (std::uint32_t index = 0; index < buffers + images; ++index) {
    const auto type =
        index < buffers ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    bindings.at(index) = {index, type, 1, stages_};
  }
  const VkDescriptorSetLayoutCreateInfo set = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
      .bindingCount = buffers + images,
      .pBindings = bindings.data()};
  set_ = {device, vkCreateDescriptorSetLayout, set, "create a descriptor layout"};
  const VkPushConstantRange constants = {stages_, 0, constant_bytes};
  const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = set_.address(),
                                             .pushConstantRangeCount = constant_bytes > 0 ? 1U : 0U,
                                             .pPushConstantRanges = &constants};
  layout_ = {device, vkCreatePipelineLayout, layout, "create a pipeline layout"};
}

void ShaderLayout::bind(VkCommandBuffer commands, std::uint32_t first_binding,
                        std::initializer_list<Binding> bindings) const {
  std::array<VkWriteDescriptorSet, MAX_BINDINGS> writes;
  std::uint32_t count = 0;
  for (const Binding& binding : bindings) {
    const bool is_buffer = binding.buffer.buffer != VK_NULL_HANDLE;
    writes.at(count) = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                        .dstBinding = first_binding + count,
                        .descriptorCount = 1,
                        .descriptorType = is_buffer ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                    : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                        .pImageInfo = is_buffer ? nullptr : &binding.image,
                        .pBufferInfo = is_buffer ? &binding.buffer : nullptr};
    ++count;
  }
  device_->push_descriptor_set(commands, bind_point_, layout_, 0, count, writes.data());
}

OwnedPipeline make_graphics_pipeline(const Device& device, const ShaderLayout& layout,
                                     const GraphicsPipelineSpec& spec) {
  const auto vertex = load_shader(device, spec.vertex_shader);
  const auto fragment = load_shader(device, spec.fragment_shader);
  const std::array stages = {shader_stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                             shader_stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
  const std::uint32_t color_count = spec.color_format == VK_FORMAT_UNDEFINED ? 0 : 1;

  const VkVertexInputBindingDescription binding = {0, spec.vertex_stride, VK_VERTEX_INPUT_RATE_VERTEX};
  const VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = spec.attributes.empty() ? 0U : 1U,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(spec.attributes.size()),
      .pVertexAttributeDescriptions = spec.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
  const VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .depthClampEnable = spec.clamp_depth ? VK_TRUE : VK_FALSE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = spec.depth ? VK_TRUE : VK_FALSE,
      .depthWriteEnable = spec.depth ? VK_TRUE : VK_FALSE,
      .depthCompareOp = spec.depth_test};
  constexpr VkColorComponentFlags ALL_CHANNELS = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                 VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
  const VkPipelineColorBlendAttachmentState color = {.colorWriteMask =
                                                         spec.fragment_shader.empty() ? 0 : ALL_CHANNELS};
  const VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = color_count,
      .pAttachments = &color};
  const std::array states = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
  const VkPipelineDynamicStateCreateInfo dynamic = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = states.size(),
      .pDynamicStates = states.data()};
  const VkPipelineRenderingCreateInfo targets = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = color_count,
      .pColorAttachmentFormats = &spec.color_format,
      .depthAttachmentFormat = spec.depth ? DEPTH_FORMAT : VK_FORMAT_UNDEFINED};
  const VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .pNext = &targets,
                                             .stageCount = spec.fragment_shader.empty() ? 1U : 2U,
                                             .pStages = stages.data(),
                                             .pVertexInputState = &input,
                                             .pInputAssemblyState = &assembly,
                                             .pViewportState = &viewport,
                                             .pRasterizationState = &raster,
                                             .pMultisampleState = &samples,
                                             .pDepthStencilState = &depth,
                                             .pColorBlendState = &blend,
                                             .pDynamicState = &dynamic,
                                             .layout = layout.handle()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  vk_check(vkCreateGraphicsPipelines(device.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
           "create a pipeline");
  return {device, pipeline};
}

OwnedPipeline make_compute_pipeline(const Device& device, const ShaderLayout& layout,
                                    std::span<const std::uint32_t> shader) {
  const auto loaded = load_shader(device, shader);
  const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, loaded),
                                            .layout = layout.handle()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  vk_check(vkCreateComputePipelines(device.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
           "create a pipeline");
  return {device, pipeline};
}

}  // namespace shadowbench
