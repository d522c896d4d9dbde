#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "gpu/device_info.hpp"
#include "gpu/instance.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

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
  static constexpr std::array<std::string_view, 4> BEST_FIRST = {"discrete", "integrated", "virtual",
                                                                 "other"};
  return std::ranges::find(BEST_FIRST, device.type) - BEST_FIRST.begin();
}

}  // namespace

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
