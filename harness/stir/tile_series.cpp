// Edits to a packed atlas, and to the sizes of the lights in it.
#include <algorithm>
#include <array>

#include "stir/editor.hpp"

namespace shadowbench::stir {
namespace {

/// For long enough that the allocator follows, unless that would take very long.
void ask_for_size(Editor& editor, const LightState& light, Json size) {
  constexpr std::uint32_t LONGEST_WAIT = 12;
  editor.step()["lights"][light.name]["size"] = std::move(size);
  editor.wait(std::min(editor.scene.state().packing.value().patience, LONGEST_WAIT));
}

void resize_tiles(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const LightState& light = editor.scene.light_of(caster);
  ask_for_size(editor, light,
               editor.dice.one_in(3) && !light.auto_size ? Json("auto") : Json(editor.smaller_tile(caster)));
  editor.step()["lights"][light.name]["size"] = own_size(light);
}

void move_tiles(Editor& editor) {
  const bool mirrored = editor.scene.state().packing.value().mirrored;
  editor.step()["atlas"]["packed"]["mirrored"] = !mirrored;
  editor.step()["atlas"]["packed"]["mirrored"] = mirrored;
}

/// Copies of a light ask for all the room there is, while a caster moves.
void crowd_the_atlas(Editor& editor) {
  constexpr int GUESTS = 3;
  const SeenCaster& caster = editor.any();
  const SeenCaster* mover = editor.movable();
  Json guests;
  Json gone;
  for (int guest = 0; guest < GUESTS; ++guest) {
    const std::string name = editor.new_name();
    guests[name] = {{"type", "point"},
                    {"position", numbers(caster.sight.eye)},
                    {"range", number(2 * glm::length(caster.ray))},
                    {"size", editor.scene.state().packing.value().size / 4}};
    gone[name] = nullptr;
  }
  editor.step()["lights"] = guests;
  if (mover != nullptr) editor.nudge(editor.step(), *mover);
  editor.step()["lights"] = gone;
  if (mover != nullptr) Editor::unshift(editor.step(), *mover);
}

}  // namespace

std::span<const Series> tile_series() {
  static constexpr auto ALL = std::to_array<Series>({{move_tiles, true}, {resize_tiles}, {crowd_the_atlas}});
  return ALL;
}

}  // namespace shadowbench::stir
