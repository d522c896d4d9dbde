#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "soak/draft.hpp"

namespace shadowbench::soak {

struct EpisodeShape {
  std::uint32_t largest_face = 64;
  /// By default each episode draws its own length.
  std::optional<std::uint32_t> frames;
};

struct RandomEpisode {
  Episode episode;
  /// The kind of each edit, by frame.
  std::multimap<std::uint32_t, std::string_view> edits;
};

/// A random scene and its edits. It depends on the arguments alone.
RandomEpisode random_episode(std::uint32_t seed, std::uint32_t number, const EpisodeShape& shape);

}  // namespace shadowbench::soak
