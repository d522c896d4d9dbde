// The kinds of episode. Edits chosen evenly from all kinds would seldom meet the scene that they need, so
// each theme pairs one kind of scene with the edits and the timing that test it.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "soak/stage.hpp"

namespace shadowbench::soak {

struct Theme {
  StageStyle style;
  std::uint32_t frames = 0;
  /// Makes the first scene, for an episode of this many frames.
  std::function<void(Stage&, std::uint32_t frames)> furnish;
  /// The names of its edits. With none, each episode draws some from all kinds.
  std::vector<std::string_view> kinds;
  /// The longest that the scene stays still.
  std::uint32_t longest_still = 9;
};

/// Episodes take the themes in turn, counted from 1, and each round of them has other sizes. So every seed
/// plays them all.
Theme episode_theme(std::uint32_t number, std::uint32_t far_face, Dice& dice);

}  // namespace shadowbench::soak
