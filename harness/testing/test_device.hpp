#pragma once

#include "gpu/device.hpp"

namespace shadowbench {

/// Lavapipe with validation on, for the modules below `render`. With no such device it throws.
inline Device& test_device() {
  // Never destroyed: the validation layer's own statics go first at exit.
  static auto* device = new Device({.selector = "llvmpipe", .validate = true});
  return *device;
}

}  // namespace shadowbench
