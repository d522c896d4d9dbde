#include "measure/environment.hpp"

#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "io/text.hpp"
#include "render/graphics.hpp"

namespace shadowbench {
namespace {

std::string cpu_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  utsname system{};  // Arm kernels name no model.
  uname(&system);
  return system.machine;
}

}  // namespace

Environment current_environment(const Graphics& graphics) {
  return {.version = SHADOWBENCH_VERSION,
          .build_type = SHADOWBENCH_BUILD_TYPE,
          .cpu = cpu_name(),
          .device = graphics.info().name,
          .driver = graphics.info().driver,
          .validation = graphics.validating(),
          .device_type = graphics.info().type};
}

std::string incomparable_because(const Environment& ours, const Environment& theirs) {
  const auto differ = [](std::string_view what, std::string_view here, std::string_view there) {
    return fmt::format("the {} differ: {} here, {} there", what, printable(here), printable(there));
  };
  if (ours.build_type != theirs.build_type) return differ("build types", ours.build_type, theirs.build_type);
  if (ours.validation != theirs.validation) {
    return differ("validation settings", ours.validation ? "on" : "off", theirs.validation ? "on" : "off");
  }
  if (ours.device != theirs.device) return differ("devices", ours.device, theirs.device);
  if (ours.driver != theirs.driver) return differ("drivers", ours.driver, theirs.driver);
  return "";
}

std::uint64_t usable_memory_bytes() {
  auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (std::uint64_t group = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> group) {
    bytes = std::min(bytes, group);
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  return bytes;
}

}  // namespace shadowbench
