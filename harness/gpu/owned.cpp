#include "gpu/owned.hpp"

#include <string>

#include <fmt/format.h>

#include "io/errors.hpp"

namespace shadowbench {
namespace {

std::string result_words(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "out of device memory";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost";
    default:
      return fmt::format("VkResult {}", static_cast<int>(result));
  }
}

}  // namespace

void vk_check(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS) throw DeviceError(fmt::format("cannot {}: {}", action, result_words(result)));
}

}  // namespace shadowbench
