// The themes that add a camera, a sun, a packed atlas or a budget to a scene of lights in rows.
#include <utility>

#include "soak/edits.hpp"
#include "soak/themes.hpp"

namespace shadowbench::soak {
namespace {

/// The theme with more in its scene, and more kinds of edit.
Theme extended(Theme theme, const std::function<void(Stage&)>& furnish, const EditKinds& kinds) {
  theme.furnish = [first = std::move(theme.furnish), furnish](Stage& stage, std::uint32_t frames) {
    first(stage, frames);
    furnish(stage);
  };
  for (const EditKind& kind : kinds) theme.more_kinds.push_back(kind.name);
  return theme;
}

void add_camera(Stage& stage, bool culls) {
  const auto height = static_cast<float>(stage.dice.pick({9, 9, 16, 30}));
  stage.scene.put(CAMERA, {{"fov", stage.field_of_view()}, {"size", Numbers{16, height}}});
  if (culls) stage.scene.set(CAMERA, "cull_lights", true);
  stage.place_camera();
}

/// A slope under everything, so that each texel of a cascade has a depth of its own.
void add_slope(Stage& stage) {
  stage.add(Section::objects, {{"mesh", "plane"},
                               {"position", stage.origin() - glm::vec3(0, stage.unit() * 4, 0)},
                               {"rotation", stage.dice.in_cube(10)},
                               {"scale", glm::vec3(stage.unit() * 300)}});
}

Theme with_culling(Theme theme) {
  return extended(std::move(theme), [](Stage& stage) { add_camera(stage, true); }, camera_edits());
}

Theme with_sun(Theme theme) {
  const auto furnish_camera = [](Stage& stage) { add_camera(stage, stage.dice.one_in(4)); };
  const auto furnish_sun = [](Stage& stage) {
    stage.add_sun();
    if (!stage.dice.one_in(4)) add_slope(stage);
  };
  return extended(extended(std::move(theme), furnish_camera, camera_edits()), furnish_sun, sun_edits());
}

Theme packed(Theme theme) {
  theme.more_kinds.insert(theme.more_kinds.end(), {"lend-row", "move-while-dark"});
  return extended(std::move(theme), [](Stage& stage) { stage.pack(); }, tile_edits());
}

/// Edits come on most frames and dirty several faces, so that work waits.
Theme budgeted(Theme theme, Dice& dice) {
  theme.more_kinds.insert(theme.more_kinds.end(), {"move-crowd", "move-light", "light-motion"});
  const std::uint32_t limits = dice.below(4);
  theme.budget.faces = limits != 0 ? dice.from_to(1, 8) : 0;
  theme.budget.draws = limits <= 1 ? dice.from_to(3, 40) : 0;
  theme.budget.max_age = dice.from_to(1, 6);
  return theme;
}

Theme shaped(Theme theme) {
  return extended(std::move(theme), [](Stage&) {}, shaping_edits());
}

/// Few casters and few other edits, so that the camera's come often.
Theme walk_theme(std::uint32_t lights, bool ordinary) {
  const auto furnish = [lights](Stage& stage, std::uint32_t /*frames*/) {
    for (std::uint32_t made = 0; made < lights; ++made) stage.add(Section::lights);
    for (std::uint32_t left = stage.dice.from_to(3, 12); left > 0; --left) stage.add(Section::objects);
  };
  return {{.ordinary = ordinary},
          120,
          furnish,
          {"move-object", "object-motion", "add-and-move", "object-visible"}};
}

}  // namespace

Theme camera_theme(std::uint32_t number, Dice& dice) {
  return with_culling(number % 2 == 1 ? walk_theme(3, number % 4 == 1)
                                      : shaped(borrowed_theme(number / 2 - 1, dice)));
}

Theme sun_theme(std::uint32_t number, Dice& dice) {
  return with_sun(number % 2 == 1 ? walk_theme(0, number % 4 == 1)
                                  : shaped(borrowed_theme(number / 2 - 1, dice)));
}

Theme tile_theme(std::uint32_t number, Dice& dice) {
  if (number % 3 == 1) return with_culling(packed(walk_theme(6, true)));
  if (number % 3 == 2) return with_sun(packed(walk_theme(3, number % 2 == 0)));
  Theme theme = packed(borrowed_theme(number / 3 - 1, dice));
  return dice.one_in(2) ? with_sun(std::move(theme)) : theme;
}

Theme budget_theme(std::uint32_t number, Dice& dice) {
  const std::uint32_t round = (number - 1) / 3;
  if (number % 3 == 1)
    return budgeted(round % 2 == 0 ? walk_theme(3, true) : borrowed_theme(round / 2, dice), dice);
  if (number % 3 == 2)
    return budgeted(round % 2 == 0 ? sun_theme(round / 2 + 1, dice) : camera_theme(round / 2 + 1, dice),
                    dice);
  return budgeted(tile_theme(round + 1, dice), dice);
}

}  // namespace shadowbench::soak
