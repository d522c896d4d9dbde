#include "gpu/requirements.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

struct DeviceType {
  VkPhysicalDeviceType code;
  std::string_view name;
};
/// The most preferred first.
constexpr std::array<DeviceType, 5> DEVICE_TYPES = {{{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete"},
                                                     {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated"},
                                                     {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual"},
                                                     {VK_PHYSICAL_DEVICE_TYPE_OTHER, "other"},
                                                     {VK_PHYSICAL_DEVICE_TYPE_CPU, "software"}}};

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
  const auto* type = std::ranges::find(DEVICE_TYPES, basic.deviceType, &DeviceType::code);
  DeviceInfo info = {
      .index = index,
      .name = basic.deviceName,
      .driver = "unknown",
      .type = std::string(type == DEVICE_TYPES.end() ? "other" : type->name),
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

bool selects(const std::string& selector, const DeviceInfo& device) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  if (selector.empty()) return true;
  // A longer number is part of a name, such as 4090.
  if (selector.size() <= 2 && std::ranges::all_of(selector, is_digit))
    return std::stoul(selector) == device.index;
  // Mesa's software driver is known as lavapipe, but calls its device llvmpipe.
  const std::string wanted = lower_case(selector) == "lavapipe" ? "llvmpipe" : lower_case(selector);
  return lower_case(device.name).find(wanted) != std::string::npos;
}

std::ptrdiff_t preference(const DeviceInfo& device) {
  return std::ranges::find(DEVICE_TYPES, device.type, &DeviceType::name) - DEVICE_TYPES.begin();
}

}  // namespace

std::vector<std::pair<std::string_view, VkBool32*>> FeatureChain::required() {
  return {{"multiDrawIndirect", &head.features.multiDrawIndirect},
          {"drawIndirectFirstInstance", &head.features.drawIndirectFirstInstance},
          {"depthClamp", &head.features.depthClamp},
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

std::uint32_t choose_device(const std::vector<DeviceInfo>& devices, const std::string& selector) {
  const DeviceInfo* best = nullptr;
  std::string problems;
  std::string names;
  for (const DeviceInfo& device : devices) {
    names += fmt::format("\n  {}: {}", device.index, device.name);
    if (!selects(selector, device)) continue;
    if (!device.problem.empty()) {
      problems += fmt::format("\n  {}: {}", device.name, device.problem);
    } else if (best == nullptr || preference(device) < preference(*best)) {
      best = &device;
    }
  }
  if (best != nullptr) return best->index;
  if (!problems.empty())
    throw DeviceError(fmt::format("no usable Vulkan device:{}\n{}", problems, INSTALL_HINT));
  throw InputError(
      fmt::format("--device: no device matches \"{}\". The devices are:{}", printable(selector), names));
}

}  // namespace shadowbench
