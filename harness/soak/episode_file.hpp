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

/// A `generate` table as JSON, and those of its entries that an episode edits.
struct GeneratedScene {
  std::string table;
  Draft scene;
};

/// What the first scene shares with `generated` is left for that to make.
EpisodeFile episode_file(const Episode& episode, const GeneratedScene& generated = {});

}  // namespace shadowbench::soak
