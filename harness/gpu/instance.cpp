#include "gpu/instance.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "gpu/device_info.hpp"
#include "gpu/owned.hpp"
#include "io/errors.hpp"

namespace shadowbench {
namespace {

/// Outlives every instance, so that messages about tearing one down still count.
struct {
  std::mutex mutex;
  std::string first_message;
  std::atomic<std::uint32_t> count = 0;
} validation_log;

VKAPI_ATTR VkBool32 VKAPI_CALL on_validation_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                                     VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                                     const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                     void* /*user*/) {
  const std::scoped_lock lock(validation_log.mutex);
  if (validation_log.count++ == 0) validation_log.first_message = data->pMessage;
  return VK_FALSE;
}

std::string result_words(VkResult result) {
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY) return "out of host memory";
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) return "out of device memory";
  if (result == VK_ERROR_DEVICE_LOST) return "the device was lost";
  return fmt::format("VkResult {}", static_cast<int>(result));
}

}  // namespace

void vk_check(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS) throw DeviceError(fmt::format("cannot {}: {}", action, result_words(result)));
}

void throw_if_validation_failed() {
  if (validation_log.count == 0) return;
  const std::scoped_lock lock(validation_log.mutex);
  throw DeviceError(fmt::format("Vulkan validation failed with {} message(s). The first: {}",
                                validation_log.count.exchange(0), validation_log.first_message));
}

VulkanInstance::VulkanInstance(bool validate) {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const auto is_debug_utils = [](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  };
  std::vector<const char*> extensions;
  if (validate ||
      std::ranges::any_of(vk_list(VkExtensionProperties{}, vkEnumerateInstanceExtensionProperties, nullptr),
                          is_debug_utils)) {
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  }
  if (validate) extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);

  const VkValidationFeatureEnableEXT synchronization =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                          .enabledValidationFeatureCount = 1,
                                          .pEnabledValidationFeatures = &synchronization};
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .pApplicationName = "shadowbench",
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pNext = validate ? &checks : nullptr,
                                     .pApplicationInfo = &application,
                                     .enabledLayerCount = validate ? 1U : 0U,
                                     .ppEnabledLayerNames = &layer,
                                     .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                     .ppEnabledExtensionNames = extensions.data()};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw DeviceError(
        "--validate needs the Khronos validation layer (on Debian and Ubuntu: apt-get install "
        "vulkan-validationlayers).");
  }
  if (result != VK_SUCCESS)
    throw DeviceError(fmt::format("no Vulkan driver could be loaded. {}", INSTALL_HINT));
  if (!validate) return;

  // General messages are the loader's remarks on drivers that are not in use.
  const VkDebugUtilsMessengerCreateInfoEXT messenger = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType =
          VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = on_validation_message};
  const auto create = function<PFN_vkCreateDebugUtilsMessengerEXT>("vkCreateDebugUtilsMessengerEXT");
  vk_check(create(instance_, &messenger, nullptr, &messenger_), "listen to the validation layer");
}

VulkanInstance::~VulkanInstance() {
  if (instance_ == VK_NULL_HANDLE) return;
  if (messenger_ != VK_NULL_HANDLE) {
    function<PFN_vkDestroyDebugUtilsMessengerEXT>("vkDestroyDebugUtilsMessengerEXT")(instance_, messenger_,
                                                                                     nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

std::vector<VkPhysicalDevice> VulkanInstance::physical_devices() const {
  std::vector<VkPhysicalDevice> devices = vk_list(VkPhysicalDevice{}, vkEnumeratePhysicalDevices, instance_);
  if (devices.empty()) throw DeviceError(fmt::format("there is no Vulkan device. {}", INSTALL_HINT));
  return devices;
}

}  // namespace shadowbench
