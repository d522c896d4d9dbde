#pragma once

#include <cstdint>
#include <vector>

#include <vulkan/vulkan.h>

namespace shadowbench {

inline constexpr const char* INSTALL_HINT =
    "Install your GPU's Vulkan driver, or Mesa's software driver lavapipe (on Debian and Ubuntu: apt-get "
    "install mesa-vulkan-drivers).";

/// Runs a Vulkan query that is called once for the count and again for the values.
template <class T, class Query, class... Arguments>
std::vector<T> vk_list(const T& blank, Query query, Arguments... arguments) {
  std::uint32_t count = 0;
  query(arguments..., &count, nullptr);
  std::vector<T> values(count, blank);
  query(arguments..., &count, values.data());
  values.resize(count);
  return values;
}

class VulkanInstance {
 public:
  explicit VulkanInstance(bool validate);
  VulkanInstance(const VulkanInstance&) = delete;
  VulkanInstance& operator=(const VulkanInstance&) = delete;
  ~VulkanInstance();

  /// Never empty.
  [[nodiscard]] std::vector<VkPhysicalDevice> physical_devices() const;

  /// Null if the instance lacks it.
  template <class Function>
  Function function(const char* name) const {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance_, name));
  }

  /// Leaves the instance standing, for a device that could not be destroyed.
  void abandon() { instance_ = VK_NULL_HANDLE; }

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace shadowbench
