#include "soak/themes.hpp"

#include <algorithm>
#include <utility>

#include "soak/edits.hpp"

namespace shadowbench::soak {
namespace {

/// How many entries of each table, in an order that lets later ones name and face earlier ones.
using Stock = std::initializer_list<std::pair<Section, std::uint32_t>>;

void stock(Stage& stage, Stock counts) {
  for (const auto& [section, count] : counts) {
    for (std::uint32_t made = 0; made < count; ++made) stage.add(section);
  }
}

/// An episode holds a whole scene for each step, so one that is made long is made smaller.
std::uint32_t affordable(std::uint32_t entries, std::uint32_t frames) {
  return std::min(entries, std::max(100'000 / frames, 70U));
}

void add_wide_spot(Stage& stage) {
  stage.add(Section::lights, {{"type", "spot"},
                              {"position", stage.light_position()},
                              {"range", 15.0F},
                              {"direction", stage.dice.direction()},
                              {"outer_angle", 50.0F}});
}

void furnish_anything(Stage& stage, std::uint32_t /*frames*/) {
  Dice& dice = stage.dice;
  if (dice.one_in(3)) {
    for (const char* rows : {"point_rows", "spot_rows"}) stage.scene.set(ATLAS, rows, dice.from_to(1, 2));
  }
  // Crowds reach the paths that give up on rectangles, and those that work on casters in batches.
  const std::uint32_t objects = dice.one_in(40)  ? dice.from_to(250, 300)
                                : dice.one_in(5) ? dice.from_to(20, 70)
                                                 : dice.from_to(1, 10);
  stock(stage, {{Section::lights, dice.from_to(1, 3)},
                {Section::textures, dice.from_to(1, 2)},
                {Section::materials, dice.from_to(1, 3)},
                {Section::meshes, dice.from_to(0, 2)},
                {Section::objects, objects},
                {Section::blocks, dice.from_to(0, 2)}});
  // Whatever moves hides what else is missed around it, so most episodes start still.
  if (!dice.one_in(4)) return;
  const std::uint32_t odds = dice.pick({1U, 2U, 8U});
  for (const Key object : stage.scene.keys(Section::objects)) {
    if (dice.one_in(odds)) stage.scene.set(object, "motion", stage.motion());
  }
}

auto furnish_few(std::uint32_t lights) {
  return [lights](Stage& stage, std::uint32_t /*frames*/) {
    stock(stage, {{Section::lights, stage.dice.from_to(1, lights)},
                  {Section::textures, 2},
                  {Section::materials, 3},
                  {Section::meshes, 2},
                  {Section::objects, stage.dice.from_to(3, 7)},
                  {Section::blocks, stage.dice.below(2)}});
  };
}

Theme mixed_theme(Dice& dice) {
  return {.frames = dice.from_to(50, 300), .furnish = furnish_anything};
}

Theme cutout_theme() {
  const auto furnish = [](Stage& stage, std::uint32_t frames) {
    furnish_few(2)(stage, frames);
    stage.scene.set(Key{Section::materials}, "albedo_tex", Key{Section::textures});
    // A box around a light has many texels at the edges of its holes, so that the least edit shows.
    const Key light = stage.scene.keys(Section::lights).front();
    stage.add(Section::objects, {{"mesh", "box"},
                                 {"material", Key{Section::materials}},
                                 {"position", *stage.scene.field(light, "position")},
                                 {"scale", glm::vec3(9)}});
  };
  return {{Casters::cutouts, true},
          130,
          furnish,
          {"alpha-mode",
           "alpha-cutoff",
           "albedo-alpha",
           "features",
           "bind-texture",
           "scroll-uvs",
           "scale-uvs",
           "rotate-uvs",
           "one-uv-number",
           "rearrange-uvs",
           "inch-material",
           "upload-pixels",
           "resize-texture",
           "wrap-texture",
           "replace-texture",
           "replace-material",
           "rewrite-uvs",
           "rewrite-alphas",
           "rewrite-inside-bounds",
           "swap-material",
           "trade-looks",
           "turn-about-axis",
           "block-material",
           "live-texture"}};
}

Theme lending_theme() {
  return {{.ordinary = true},
          80,
          furnish_few(4),
          {"light-type", "substitute-light", "copy-light", "lend-row", "take-row", "move-while-dark",
           "no-casting-light", "add-light", "delete-light", "lose-atlas", "resize-atlas", "inch-light",
           "inch-spot", "mirror-spot", "rearrange-light", "undo-after-redraw", "caster-mask",
           "lengthen-range", "move-crowd"}};
}

Theme bounds_theme() {
  return {{Casters::marginal, true},
          60,
          furnish_few(2),
          {"place-object", "delete-object", "add-and-move", "reach-into-view", "place-and-swap", "turn-spot",
           "outer-cone", "rewrite-vertices", "object-visible"}};
}

Theme grid_theme() {
  return {
      {Casters::on_grid, true},
      60,
      furnish_few(2),
      {"substitute-object", "trade-places", "trade-looks", "step-object", "opposite-moves", "turn-about-axis",
       "mirror-object", "add-equal-pair", "hide-everything", "swap-mesh", "move-with-caster",
       "substitute-block", "block-mesh", "overflow-and-remove", "anonymous-block", "object-layers"}};
}

/// `in_view` of the casters stand before one spot, the last ones among them, and the others far off.
Theme crowd_theme(std::uint32_t casters, std::uint32_t in_view) {
  const auto furnish = [=](Stage& stage, std::uint32_t frames) {
    add_wide_spot(stage);
    for (std::uint32_t left = affordable(casters, frames); left > 0; --left) {
      const Key object = stage.add(Section::objects, {{"mesh", "quad"}, {"position", stage.far_away()}});
      if (left > 2 && stage.dice.below(casters) >= in_view) continue;
      Transform place = stage.placement();
      place.scale *= 0.4F;
      stage.place(object, place);
    }
    Placements heap(affordable(casters, frames) / 4);
    for (Transform& instance : heap) instance.position = stage.far_away();
    stage.add(Section::blocks, {{"mesh", "quad"}, {"instances", heap}});
  };
  return {{.ordinary = true},
          std::clamp(30'000 / casters, 16U, 50U),
          furnish,
          {"place-object", "move-crowd", "delete-object", "add-and-move", "object-visible", "move-instance"},
          3};
}

Theme moving_crowd_theme(std::uint32_t members) {
  const auto furnish = [members](Stage& stage, std::uint32_t frames) {
    furnish_moving_crowd(stage, affordable(members, frames));
  };
  return {{.ordinary = true},
          200,
          furnish,
          {"jolt-crowd", "swell-crowd", "thin-crowd", "stop-crowd", "swap-remove", "delete-object",
           "substitute-object", "add-and-move", "object-visible", "swap-mesh", "lend-row", "lose-atlas",
           "overflow"},
          1};
}

Theme many_lights_theme(std::uint32_t lights) {
  const auto furnish = [lights](Stage& stage, std::uint32_t /*frames*/) {
    for (const char* size : {"point_size", "spot_size"})
      stage.scene.set(ATLAS, size, std::min(stage.scene.field_or(ATLAS, size, 0U), 12U));
    stock(stage, {{Section::lights, lights}, {Section::objects, 3}});
  };
  return {{.ordinary = true},
          24,
          furnish,
          {"place-object", "move-light", "light-range", "delete-light", "lend-row", "move-crowd"},
          3};
}

/// Each table's last entries are in use before one spot, with the last blocks.
Theme many_assets_theme(std::uint32_t entries) {
  const auto furnish = [entries](Stage& stage, std::uint32_t frames) {
    add_wide_spot(stage);
    const std::uint32_t count = affordable(entries, frames);
    for (std::uint32_t left = count; left > 0; --left) {
      const Key texture = stage.add(Section::textures);
      const Key material = stage.add(Section::materials, {{"alpha_mode", "mask"}, {"albedo_tex", texture}});
      const Key mesh = stage.add(Section::meshes);
      if (left > 2) continue;
      stage.add(Section::blocks,
                {{"mesh", mesh}, {"material", material}, {"instances", stage.placements(2)}});
    }
    for (std::uint32_t made = 0; made < count / 6; ++made)
      stage.add(Section::blocks,
                {{"mesh", "quad"}, {"instances", Placements{{.position = stage.far_away()}}}});
    for (int made = 0; made < 2; ++made)
      stage.add(Section::blocks, {{"mesh", "box"}, {"instances", stage.placements(1)}});
  };
  return {{Casters::cutouts, true},
          70,
          furnish,
          {"alpha-cutoff", "scroll-uvs", "upload-pixels", "rewrite-vertices", "move-instance"},
          3};
}

Theme still_theme(std::uint32_t longest_still) {
  const auto furnish = [](Stage& stage, std::uint32_t /*frames*/) {
    add_wide_spot(stage);
    stock(stage, {{Section::textures, 1}, {Section::materials, 1}, {Section::objects, 4}});
  };
  return {{Casters::cutouts, true},
          longest_still + 60,
          furnish,
          {"place-object", "object-visible", "swap-mesh", "alpha-cutoff", "upload-pixels", "inch-light"},
          longest_still};
}

/// A spot that stands in for the sun. `face` is 0 to leave its size as it is.
Theme far_spot_theme(std::uint32_t face) {
  const auto furnish = [face](Stage& stage, std::uint32_t frames) {
    if (face > stage.scene.field_or(ATLAS, "spot_size", 0U)) stage.scene.set(ATLAS, "spot_size", face);
    const Key spot = stage.add(Section::lights, {{"type", "spot"}, {"outer_angle", 0.01001F}});
    for (std::uint32_t left = affordable(400, frames); left > 0; --left)
      stage.add(Section::objects, {{"mesh", "box"}});
    stage.aim_from_afar(spot);
  };
  return {{Casters::tiny, true}, 10, furnish, {"aim-from-afar", "place-object"}, 1};
}

}  // namespace

Theme borrowed_theme(std::uint32_t turn, Dice& dice) {
  switch (turn % 8) {
    case 1:
      return moving_crowd_theme(80);
    case 3:
      return lending_theme();
    case 5:
      return cutout_theme();
    case 7:
      return turn % 16 == 7 ? bounds_theme() : grid_theme();
    default:
      return mixed_theme(dice);
  }
}

Theme rows_theme(std::uint32_t number, std::uint32_t far_face, Dice& dice) {
  constexpr std::uint32_t ROUND = THEME_GROUPS[0].turns;
  const std::uint32_t round = (number - 1) / ROUND;
  const auto by_round = [round](std::initializer_list<std::uint32_t> sizes) {
    return std::data(sizes)[round % sizes.size()];
  };
  switch ((number - 1) % ROUND) {
    case 1:
    case 10:
      return cutout_theme();
    case 2:
    case 12:
      return lending_theme();
    case 3:
      return moving_crowd_theme(by_round({100, 130, 80}));
    case 4:
    case 13:
      return bounds_theme();
    case 5:
    case 15:
      return grid_theme();
    case 6:
      return crowd_theme(by_round({1100, 300, 4200, 600}), by_round({12, 300, 12, 12}));
    case 7:
      return many_lights_theme(by_round({70, 12, 36}));
    case 8:
      return many_assets_theme(by_round({260, 70}));
    case 11:
      return far_spot_theme(std::min(far_face, by_round({600, 0, 600, far_face})));
    case 16:
      return still_theme(by_round({640, 70, 320, 140}));
    default:
      return mixed_theme(dice);
  }
}

}  // namespace shadowbench::soak
