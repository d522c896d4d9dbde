// Edits to a packed atlas, and to the sizes that lights ask of it.
#include "soak/edits/edit_tools.hpp"

namespace shadowbench::soak {
namespace {

MaybeValue asked_size(Stage& stage, Key light) {
  if (stage.dice.one_in(4)) return "auto";
  return stage.is_sun(light) ? stage.cascade_size() : stage.face_size();
}

/// Again before the allocator's patience has run out.
bool hesitate(Stage& stage, Key light) {
  follow_with(stage, light, set("size", asked_size));
  return set("size", asked_size)(stage, light);
}

Edit repacking(void (*change)(Stage&, Packing&)) {
  return [change](Stage& stage, Key atlas) {
    Packing packing = stage.scene.field_or(atlas, "packed", Packing());
    change(stage, packing);
    stage.scene.set(atlas, "packed", packing);
    return true;
  };
}

/// Large guests crowd the atlas, so that others are evicted or go without, and then leave together.
bool crowd_atlas(Stage& stage, Key /*top*/) {
  constexpr std::size_t MOST_LIGHTS = 10;
  if (stage.scene.keys(Section::lights).size() > MOST_LIGHTS) return false;
  std::vector<Key> guests(stage.dice.from_to(1, 4));
  for (Key& guest : guests) {
    guest = stage.add(Section::lights);
    stage.scene.set(guest, "size", stage.largest_face());
  }
  edit_later(stage, Section::objects, move_crowd);
  stage.sequel.emplace_back([&stage, guests] {
    for (const Key guest : guests) {
      if (stage.scene.keys(Section::lights).size() > 1) stage.scene.remove(guest);
    }
  });
  return true;
}

}  // namespace

EditKinds tile_edits() {
  constexpr Section ATLAS_EDIT = Section::atlas;
  return {
      {"light-size", 12, Section::lights, set("size", asked_size)},
      {"size-hesitates", 4, Section::lights, hesitate},
      {"crowd-atlas", 5, Section::top, crowd_atlas},
      {"move-tiles", 3, ATLAS_EDIT,
       repacking([](Stage&, Packing& packing) { packing.mirrored = !packing.mirrored; })},
      {"auto-sizes", 1, ATLAS_EDIT,
       repacking([](Stage&, Packing& packing) { packing.auto_sizes = !packing.auto_sizes; })},
      {"resize-packed", 1, ATLAS_EDIT,
       repacking([](Stage& stage, Packing& packing) { packing.size = stage.packed_size(); })},
  };
}

}  // namespace shadowbench::soak
