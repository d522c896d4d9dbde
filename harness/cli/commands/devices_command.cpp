#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "report/sections/device_report.hpp"

namespace shadowbench {
namespace {

Outcome run_devices_command(const Arguments& arguments) {
  static_cast<void>(arguments.operands(0, 0));
  const DeviceOptions options = device_options(arguments);
  const std::vector<DeviceInfo> devices = list_devices();
  const auto report = [&](std::optional<std::uint32_t> chosen) {
    print_text(arguments, devices_text(devices, chosen));
    write_json_result(arguments, devices_json(devices, chosen));
  };
  try {
    report(choose_device(devices, options.selector));
  } catch (const DeviceError&) {
    report(std::nullopt);
    throw;
  }
  return Outcome::passed;
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "list Vulkan devices, and why one cannot be used",
          .example = "shadowbench devices --json -",
          .flags = joined_flags({{json_flag()}, device_flags()}),
          .run = run_devices_command};
}

}  // namespace shadowbench
