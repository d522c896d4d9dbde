#include "gpu/device.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "gpu/requirements.hpp"
#include "io/errors.hpp"

namespace shadowbench {
namespace {

bool under_capture_tool(VkPhysicalDevice physical) {
  const VkPhysicalDeviceToolProperties blank = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
  return std::ranges::any_of(
      vk_list(blank, vkGetPhysicalDeviceToolProperties, physical),
      [](const auto& tool) { return (tool.purposes & VK_TOOL_PURPOSE_TRACING_BIT) != 0; });
}

}  // namespace

Device::Device(const DeviceOptions& options) : options_(options), instance_(options.validate) {
  const std::vector<VkPhysicalDevice> candidates = instance_.physical_devices();
  const std::vector<DeviceInfo> described = describe_devices(candidates);
  info_ = described[choose_device(described, options.selector)];
  VkPhysicalDevice physical = candidates[info_.index];
  read_properties(physical);
  create_device(physical);
  if (options.labels || under_capture_tool(physical)) {
    begin_debug_label = instance_.function<PFN_vkCmdBeginDebugUtilsLabelEXT>("vkCmdBeginDebugUtilsLabelEXT");
    end_debug_label = instance_.function<PFN_vkCmdEndDebugUtilsLabelEXT>("vkCmdEndDebugUtilsLabelEXT");
  }
}

Device::~Device() {
  fence_ = {};
  allocator_.reset();
  if (abandoned) {
    instance_.abandon();
  } else {
    vkDestroyDevice(device, nullptr);
  }
}

void Device::read_properties(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkan11Properties v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
  vkGetPhysicalDeviceProperties2(physical, &all);
  limits_ = all.properties.limits;
  info_.sub_pixel_bits = limits_.subPixelPrecisionBits;

  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  allocator_ = std::make_unique<MemoryAllocator>(*this, info_.name, memory, limits_.maxMemoryAllocationCount);
  for (std::uint32_t index = 0; index < memory.memoryHeapCount; ++index) {
    const VkMemoryHeap& heap = memory.memoryHeaps[index];
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
      max_allocation_ = std::max(max_allocation_, heap.size);
  }
  max_allocation_ = std::min(max_allocation_, v11.maxMemoryAllocationSize);

  queue_family_ = usable_queue_family(physical).value();
  const auto families =
      vk_list(VkQueueFamilyProperties{}, vkGetPhysicalDeviceQueueFamilyProperties, physical);
  timestamp_bits_ = families[queue_family_].timestampValidBits;
}

void Device::create_device(VkPhysicalDevice physical) {
  FeatureChain features;
  for (const auto& [name, enabled] : features.required()) *enabled = VK_TRUE;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = queue_family_,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &features.head,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &REQUIRED_EXTENSION};
  vk_check(vkCreateDevice(physical, &info, nullptr, &device), "open " + info_.name);
  vkGetDeviceQueue(device, queue_family_, 0, &queue_);
  fence_ = {*this, vkCreateFence, VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
            "create a fence"};
  push_descriptor_set = reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(
      vkGetDeviceProcAddr(device, "vkCmdPushDescriptorSetKHR"));
}

void Device::submit_and_wait(VkCommandBuffer commands) {
  throw_if_validation_failed();
  const VkSubmitInfo submit = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  vk_check(vkQueueSubmit(queue_, 1, &submit, fence_), "submit commands");
  const auto timeout_ns = static_cast<std::uint64_t>(options_.timeout_seconds * 1e9);
  const VkResult result = vkWaitForFences(device, 1, fence_.address(), VK_TRUE, timeout_ns);
  abandoned = result != VK_SUCCESS;
  if (result == VK_TIMEOUT) {
    throw DeviceError(
        fmt::format("{} did not finish within {} s and counts as hung. If it is only slow, raise --timeout.",
                    info_.name, options_.timeout_seconds));
  }
  vk_check(result, "wait for the device");
  vk_check(vkResetFences(device, 1, fence_.address()), "reset a fence");
  throw_if_validation_failed();
}

void Device::begin_label(VkCommandBuffer commands, const std::string& text) const {
  const VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                      .pLabelName = text.c_str()};
  begin_debug_label(commands, &label);
}

}  // namespace shadowbench
