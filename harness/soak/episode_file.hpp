#pragma once

#include <cstdint>
#include <string>

#include "soak/draft.hpp"

namespace shadowbench::soak {

struct EpisodeFile {
  /// A scenario file. Its numbers read back exactly.
  std::string text;
  /// A scene that repeats the one before it makes none.
  std::uint32_t steps = 0;
};

EpisodeFile episode_file(const Episode& episode);

}  // namespace shadowbench::soak
