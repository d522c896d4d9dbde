#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "soak/themes.hpp"

namespace shadowbench::soak {

struct EpisodeShape {
  std::uint32_t largest_face = 64;
  /// By default each episode draws its own length.
  std::optional<std::uint32_t> frames;
  /// The face that a few short episodes give a far, narrow spot, if that is more than the largest.
  std::uint32_t far_face = 0;
  /// Which of THEME_GROUPS are played. At least one must be.
  std::bitset<THEME_GROUPS.size()> groups = ~0ULL;
};

/// What `soak` plays when it is given no size and no limit. Only in a face this large does the rounding under
/// a narrow spot add up to a texel.
inline constexpr EpisodeShape DEFAULT_SHAPE{.far_face = 4096};
/// Enough for the default seed to find every planted fault and every wrong cache of the tests.
inline constexpr std::uint32_t DEFAULT_FRAMES = 35'000;

struct RandomEpisode {
  Episode episode;
  /// The kind of each edit, by frame.
  std::multimap<std::uint32_t, std::string_view> edits;
};

/// The kinds of edit that episodes of this shape can make.
std::vector<std::string_view> playable_kinds(const EpisodeShape& shape);

/// Edits the stage's scene over this many frames, with the theme's kinds and timing.
RandomEpisode play_edits(Stage& stage, const Theme& theme, std::uint32_t frames);

/// A random scene and its edits. It depends on the arguments alone. A group plays the same episodes in the
/// same order whichever other groups are played between them.
RandomEpisode random_episode(std::uint32_t seed, std::uint32_t number, const EpisodeShape& shape);

}  // namespace shadowbench::soak
