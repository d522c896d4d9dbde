// The kinds of episode. Edits chosen evenly from all kinds would seldom meet the scene that they need, so
// each theme pairs one kind of scene with the edits and the timing that test it.
#pragma once

#include <array>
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
  /// Made as well, whether `kinds` is empty or not. A theme that has any keeps the camera that it starts
  /// with.
  std::vector<std::string_view> more_kinds;
  Budget budget;
};

// Each group's episodes take its themes in turn, counted from 1, and each round of them has other sizes. So
// every seed plays them all.
Theme rows_theme(std::uint32_t number, std::uint32_t far_face, Dice& dice);
Theme camera_theme(std::uint32_t number, Dice& dice);
Theme sun_theme(std::uint32_t number, Dice& dice);
Theme tile_theme(std::uint32_t number, Dice& dice);
Theme budget_theme(std::uint32_t number, Dice& dice);

/// Those themes of rows that suit a camera near the middle of the stage, in turn from 0.
Theme borrowed_theme(std::uint32_t turn, Dice& dice);

struct ThemeGroup {
  /// As --themes names it.
  std::string_view name;
  /// How many episodes it has in each round of a soak.
  std::uint32_t turns = 0;
  /// Null for rows, whose themes need more to go on.
  Theme (*theme)(std::uint32_t number, Dice&) = nullptr;
};

inline constexpr std::array THEME_GROUPS = {
    ThemeGroup{"rows", 18}, ThemeGroup{"camera", 2, camera_theme}, ThemeGroup{"suns", 4, sun_theme},
    ThemeGroup{"tiles", 3, tile_theme}, ThemeGroup{"budgets", 3, budget_theme}};

}  // namespace shadowbench::soak
