// What the rest of the program knows of devices, free of Vulkan.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/environment.hpp"

namespace shadowbench {

struct DeviceOptions {
  /// An index, or part of a name in any case. Empty picks the best GPU, else the software driver.
  std::string selector;
  /// Khronos validation with synchronization checks.
  bool validate = false;
  /// Debug labels per light and face. They are also on under a capture tool such as RenderDoc.
  bool labels = false;
  double timeout_seconds = 60;
};

/// Every Vulkan device. Throws DeviceError, saying what to install, if there is none.
std::vector<DeviceInfo> list_devices();

/// The index of the device that DeviceOptions::selector picks. Throws InputError if it matches none, and
/// DeviceError if none that it matches can be used.
std::uint32_t choose_device(const std::vector<DeviceInfo>& devices, const std::string& selector);

/// Throws DeviceError if the validation layer has said anything since the last call.
void throw_if_validation_failed();

}  // namespace shadowbench
