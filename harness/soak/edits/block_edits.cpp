// Edits to blocks, and to how many instances a policy is shown.
#include "soak/edits/edit_tools.hpp"

namespace shadowbench::soak {
namespace {

MaybeValue moved_instance(Stage& stage, Key block) {
  Placements instances = stage.scene.field_or(block, "instances", Placements());
  if (instances.empty()) return stage.placements(1);
  Transform& instance = instances[stage.dice.below(instances.size())];
  instance.position = stage.dice.one_in(2) ? stage.placement().position : instance.position + stage.nudge();
  return instances;
}

MaybeValue resized_block(Stage& stage, Key block) {
  Placements instances = stage.scene.field_or(block, "instances", Placements());
  const auto place = instances.begin() + stage.dice.below(instances.size() + 1);
  if (place != instances.end() && stage.dice.one_in(2)) {
    instances.erase(place);
  } else {
    instances.insert(place, stage.placement());
  }
  return instances;
}

}  // namespace

EditKinds block_edits() {
  constexpr Section BLOCK = Section::blocks;
  return {
      {"add-block", 2, Section::top, adding(BLOCK, 4)},
      {"delete-block", 2, BLOCK, remove_entry},
      {"substitute-block", 2, BLOCK,
       substituting(set("instances",
                        [](Stage& stage, Key block) {
                          const std::size_t count =
                              stage.scene.field_or(block, "instances", Placements()).size();
                          return stage.placements(static_cast<std::uint32_t>(count));
                        }))},
      {"move-instance", 6, BLOCK, set("instances", moved_instance)},
      {"resize-block", 4, BLOCK, set("instances", resized_block)},
      {"block-visible", 2, BLOCK, set_and_undo("visible", flipped("visible", true))},
      {"block-layers", 2, BLOCK, set_and_undo("layers", drawn_by(&Stage::layer_bits))},
      {"block-mesh", 2, BLOCK, set("mesh", drawn_by(&Stage::mesh))},
      {"block-material", 2, BLOCK, set("material", any_entry_or_none(Section::materials))},
      {"anonymous-block", 2, BLOCK,
       [](Stage& stage, Key block) {
         edit_under_cover(stage, block, "anonymous", true, BLOCK, set("instances", moved_instance));
         return true;
       }},
      {"overflow", 1, Section::top,
       [](Stage& stage, Key top) {
         const std::uint32_t limit = stage.dice.below(stage.scene.keys(Section::objects).size() + 3);
         edit_under_cover(stage, top, "max_objects", limit, Section::objects, move_object);
         return true;
       }},
      {"overflow-and-remove", 1, Section::top,
       [](Stage& stage, Key top) {
         // The block that does not fit is gone when the overflow ends, so no policy is ever shown it.
         std::size_t room = stage.scene.keys(Section::objects).size();
         for (const Key block : stage.scene.keys(Section::blocks))
           room += stage.scene.field_or(block, "instances", Placements()).size();
         stage.scene.set(top, "max_objects", static_cast<std::uint32_t>(room));
         follow_with(stage, stage.add(Section::blocks), [](Stage& later, Key block) {
           later.scene.remove(block);
           return true;
         });
         set_later(stage, top, "max_objects", {});
         return true;
       }},
  };
}

}  // namespace shadowbench::soak
