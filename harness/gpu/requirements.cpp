#include "gpu/requirements.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shadowbench {
namespace {

std::string type_name(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return "discrete";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return "integrated";
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
      return "virtual";
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return "software";
    default:
      return "other";
  }
}

std::string missing_parts(VkPhysicalDevice device) {
  std::vector<std::string_view> missing;
  FeatureChain features;
  vkGetPhysicalDeviceFeatures2(device, &features.head);
  for (const auto& [name, supported] : features.required()) {
    if (*supported == VK_FALSE) missing.push_back(name);
  }

  const auto is_required = [](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == REQUIRED_EXTENSION;
  };
  if (std::ranges::none_of(
          vk_list(VkExtensionProperties{}, vkEnumerateDeviceExtensionProperties, device, nullptr),
          is_required)) {
    missing.emplace_back(REQUIRED_EXTENSION);
  }

  VkFormatProperties depth;
  vkGetPhysicalDeviceFormatProperties(device, DEPTH_FORMAT, &depth);
  if ((depth.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) == 0) {
    missing.emplace_back("32-bit float depth");
  }
  if (!usable_queue_family(device)) missing.emplace_back("a graphics queue with timestamps");
  return missing.empty() ? "" : fmt::format("it lacks {}", fmt::join(missing, ", "));
}

DeviceInfo describe_device(VkPhysicalDevice device, std::uint32_t index) {
  VkPhysicalDeviceProperties basic;
  vkGetPhysicalDeviceProperties(device, &basic);
  const std::uint32_t version = basic.apiVersion;
  DeviceInfo info = {
      .index = index,
      .name = basic.deviceName,
      .driver = "unknown",
      .type = type_name(basic.deviceType),
      .api_version = fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                                 VK_API_VERSION_PATCH(version))};
  if (version >= VK_API_VERSION_1_2) {
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    vkGetPhysicalDeviceProperties2(device, &all);
    info.driver = fmt::format("{} {}", driver.driverName, driver.driverInfo);
  }
  info.problem = version < VK_API_VERSION_1_3
                     ? fmt::format("it has Vulkan {}, and 1.3 is needed", info.api_version)
                     : missing_parts(device);
  return info;
}

}  // namespace

std::vector<std::pair<std::string_view, VkBool32*>> FeatureChain::required() {
  return {{"multiDrawIndirect", &head.features.multiDrawIndirect},
          {"drawIndirectFirstInstance", &head.features.drawIndirectFirstInstance},
          {"multiViewport", &head.features.multiViewport},
          {"shaderOutputLayer", &v12.shaderOutputLayer},
          {"shaderOutputViewportIndex", &v12.shaderOutputViewportIndex},
          {"hostQueryReset", &v12.hostQueryReset},
          {"dynamicRendering", &v13.dynamicRendering},
          {"synchronization2", &v13.synchronization2}};
}

std::optional<std::uint32_t> usable_queue_family(VkPhysicalDevice device) {
  constexpr VkQueueFlags NEEDED = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto families = vk_list(VkQueueFamilyProperties{}, vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t index = 0; index < families.size(); ++index) {
    if ((families[index].queueFlags & NEEDED) == NEEDED && families[index].timestampValidBits > 0)
      return index;
  }
  return std::nullopt;
}

std::vector<DeviceInfo> describe_devices(const std::vector<VkPhysicalDevice>& devices) {
  std::vector<DeviceInfo> described;
  described.reserve(devices.size());
  for (std::uint32_t index = 0; index < devices.size(); ++index)
    described.push_back(describe_device(devices[index], index));
  return described;
}

std::vector<DeviceInfo> list_devices() {
  return describe_devices(VulkanInstance(false).physical_devices());
}

}  // namespace shadowbench
