#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "results/environment.hpp"

namespace shadowbench {

/// `chosen` is the index of the device that a command would take, if any can be used.
std::string devices_text(std::span<const DeviceInfo> devices, std::optional<std::uint32_t> chosen);
std::string devices_json(std::span<const DeviceInfo> devices, std::optional<std::uint32_t> chosen);

}  // namespace shadowbench
