// What the renderer needs of a device.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/device_info.hpp"
#include "gpu/instance.hpp"

namespace shadowbench {

inline constexpr const char* REQUIRED_EXTENSION = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
inline constexpr VkFormat DEPTH_FORMAT = VK_FORMAT_D32_SFLOAT;

/// A chain of feature structs, all off at first.
struct FeatureChain {
  FeatureChain() = default;
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  /// The name and the flag of each feature that the renderer uses.
  std::vector<std::pair<std::string_view, VkBool32*>> required();

  VkPhysicalDeviceVulkan13Features v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                          .pNext = &v13};
  VkPhysicalDeviceFeatures2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};
};

/// A queue family that draws, computes and takes timestamps.
std::optional<std::uint32_t> usable_queue_family(VkPhysicalDevice device);

std::vector<DeviceInfo> describe_devices(const std::vector<VkPhysicalDevice>& devices);

}  // namespace shadowbench
