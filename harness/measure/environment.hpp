#pragma once

#include <cstdint>
#include <string>

namespace shadowbench {

class Graphics;

/// What a time depends on, besides the scene and the code.
struct Environment {
  std::string version;
  std::string build_type;
  std::string cpu;
  std::string device;
  std::string driver;
  bool validation = false;

  bool operator==(const Environment&) const = default;
};

Environment current_environment(const Graphics& graphics);

/// Why times taken in the two cannot be compared, or empty if they can.
std::string incomparable_because(const Environment& ours, const Environment& theirs);

/// The most memory that this process can count on: the machine's, or less in a container or under a limit.
std::uint64_t usable_memory_bytes();

}  // namespace shadowbench
