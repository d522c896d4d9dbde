#pragma once

#include <cstdint>
#include <string>

namespace shadowbench {

struct DeviceInfo {
  std::uint32_t index = 0;
  std::string name;
  std::string driver;
  /// "discrete", "integrated", "virtual", "software" or "other".
  std::string type;
  std::string api_version;
  /// Why the device cannot be used. Empty if it can.
  std::string problem;
  /// Its rasteriser places vertices to 2^-bits of a texel. Known once the device is open.
  std::uint32_t sub_pixel_bits = 0;

  [[nodiscard]] bool is_software() const { return type == "software"; }
};

/// What a time depends on, besides the scene and the code.
struct Environment {
  std::string version;
  std::string build_type;
  std::string cpu;
  std::string device;
  std::string driver;
  bool validation = false;
  /// As DeviceInfo::type. Empty in results of 0.1.0, and in those of a gate between two programs.
  std::string device_type;

  /// Whether its "GPU" times are a processor's.
  [[nodiscard]] bool is_software() const {
    return device_type.empty() ? device.starts_with("llvmpipe") : device_type == "software";
  }
  bool operator==(const Environment&) const = default;
};

}  // namespace shadowbench
