#pragma once

#include <cstdint>
#include <string>

#include "results/environment.hpp"

namespace shadowbench {

class Graphics;

Environment current_environment(const Graphics& graphics);

/// Why times taken in the two cannot be compared, or empty if they can.
std::string incomparable_because(const Environment& ours, const Environment& theirs);

/// The most memory that this process can count on: the machine's, or less in a container or under a limit.
std::uint64_t usable_memory_bytes();

}  // namespace shadowbench
