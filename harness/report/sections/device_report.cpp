#include "report/sections/device_report.hpp"

#include "report/files/result_keys.hpp"
#include "report/table.hpp"

namespace shadowbench {

std::string devices_text(std::span<const DeviceInfo> devices, std::optional<std::uint32_t> chosen) {
  Table table{.headings = {"index", "name", "type", "driver", "Vulkan", "status"}, .word_columns = 6};
  for (const DeviceInfo& device : devices) {
    const std::string usable = device.index == chosen ? "chosen" : "usable";
    table.rows.push_back({std::to_string(device.index), device.name, device.type, device.driver,
                          device.api_version,
                          device.problem.empty() ? usable : "unusable: " + device.problem});
  }
  return terminal_table(table);
}

std::string devices_json(std::span<const DeviceInfo> devices, std::optional<std::uint32_t> chosen) {
  JsonOutput listed = JsonOutput::array();
  for (const DeviceInfo& device : devices) {
    listed.push_back({{"index", device.index},
                      {"name", device.name},
                      {"type", device.type},
                      {"driver", device.driver},
                      {"api_version", device.api_version},
                      {"usable", device.problem.empty()},
                      {"problem", device.problem}});
  }
  return json_file_text({{"schema", RESULT_SCHEMA},
                         {"chosen", chosen ? JsonOutput(*chosen) : JsonOutput()},
                         {"devices", listed}});
}

}  // namespace shadowbench
