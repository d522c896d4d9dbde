#include "stir/level_movers.hpp"

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "scene/load.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

/// The lamp sees three props and a wall, and neither what is behind the wall nor what is out of its range.
std::shared_ptr<const Scenario> level_with_hidden_things() {
  return parse_scenario(R"({"objects": {
      "behind": {"mesh": "box", "position": [8, 0, 0]},
      "wall": {"mesh": "box", "position": [5, 0, 0], "scale": [0.2, 9, 9]},
      "far": {"mesh": "box", "position": [0, 0, 90]},
      "crate": {"mesh": "box", "position": [-3, 0, 0], "motion": {"orbit": 1}}},
    "blocks": {"rocks": {"mesh": "box", "instances": [{"position": [0, 3, 0]}, {"position": [0, -3, 0]}]}},
    "lights": {"idle": {"type": "point", "position": [0, 99, 0], "range": 1},
               "lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
    "steps": [{"frame": 1, "patch": {"objects": {"far": null}}}]})",
                        "level.json");
}

/// What differs between frames 1 and 2.
std::vector<std::string> moving_things(const std::shared_ptr<const Scenario>& scenario) {
  World world(scenario);
  world.advance();
  const WorldState before = world.state();
  world.advance();
  const WorldState& after = world.state();
  std::vector<std::string> names;
  for (std::size_t slot = 0; slot < after.casters.models.size(); ++slot) {
    if (after.casters.models[slot] != before.casters.models[slot])
      names.push_back(world.instance_name(after.casters.ids[slot]));
  }
  if (after.casters.blocks[0].generation != before.casters.blocks[0].generation)
    names.emplace_back("their block");
  for (std::size_t light = 0; light < after.lights.size(); ++light) {
    if (after.lights[light].position != before.lights[light].position)
      names.push_back(after.lights[light].name);
  }
  return names;
}

TEST(LevelMovers, SeenPropsMoveFirstThenWallsThenTheUnseenAndNothingElseDoes) {
  using Names = std::vector<std::string>;
  const LevelMovers movers(level_with_hidden_things());
  EXPECT_EQ(movers.seen_casters(), 4);
  EXPECT_EQ(moving_things(movers.scene(0, 0)), Names{});
  EXPECT_EQ(moving_things(movers.scene(0, 1)), Names{"lamp"});
  EXPECT_EQ(moving_things(movers.scene(3, 0)), (Names{"crate", "rocks[0]", "rocks[1]", "their block"}));
  EXPECT_EQ(moving_things(movers.scene(4, 0)).front(), "wall");
  EXPECT_EQ(moving_things(movers.scene(6, 2)).size(), 9);
  EXPECT_THAT([&] { (void)movers.scene(7, 0); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(
                  "--movers: 7 is more than the number of casters on the first frame of level.json, 6")));
}

}  // namespace
}  // namespace shadowbench
