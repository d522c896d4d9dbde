#include "stir/sights.hpp"

#include <map>

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;
using testing::Key;

/// By the caster's name, for a lamp at the origin whose range is 10.
std::map<std::string, Sight> lamp_sights(const std::string& objects) {
  const World world(parse_scenario(R"({"atlas": {"point_size": 256},
      "materials": {"glass": {"alpha_mode": "mask", "albedo": [1, 1, 1, 0.2]}},
      "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10, "caster_mask": 1}},
      "objects": {)" + objects + "}}",
                                   "sights.json"));
  std::map<std::string, Sight> named;
  for (const Sight& sight : find_sights(world.state()))
    named[world.instance_name(world.state().casters.ids[sight.slot])] = sight;
  return named;
}

TEST(Sights, LeaveOutWhatIsHiddenMaskedCutOutOrOutOfRange) {
  const std::map<std::string, Sight> seen = lamp_sights(R"(
      "behind": {"mesh": "box", "position": [6, 0, 0]},
      "crate": {"mesh": "box", "position": [2.5, 0, 0]},
      "far": {"mesh": "box", "position": [0, 12, 0]},
      "corner": {"mesh": "box", "position": [8, -8, 8]},
      "masked": {"mesh": "box", "position": [-3, 0, 0], "layers": 2},
      "pane": {"mesh": "box", "position": [0, 0, 2], "material": "glass"},
      "through": {"mesh": "box", "position": [0, 0, 5]})");
  ASSERT_THAT(seen, ElementsAre(Key("crate"), Key("through")));
  // The crate's near side spans a quarter of the grid each way.
  EXPECT_EQ(seen.at("crate").samples, 16 * 16);
  EXPECT_EQ(seen.at("crate").face, 0);
  EXPECT_NEAR(seen.at("crate").point.x, 2, 1e-9);
  EXPECT_NEAR(seen.at("through").point.z, 4.5, 1e-9);
}

TEST(Sights, FindAFloorThatPassesUnderTheLightAndASpeckThatIsAllThereIs) {
  const auto floor =
      lamp_sights(R"("floor": {"mesh": "plane", "position": [0, -1, 0], "scale": [99, 1, 99]})");
  EXPECT_EQ(floor.at("floor").face, 5);
  EXPECT_NEAR(floor.at("floor").point.y, -1, 1e-9);
  EXPECT_EQ(lamp_sights(R"("speck": {"mesh": "quad", "position": [0, 0, 5], "scale": [0.05, 0.05, 1]})")
                .at("speck")
                .samples,
            4);
}

TEST(Sights, OfASunTakeInWhatIsFarTowardItAndNotWhatThatHides) {
  const World world(parse_scenario(R"({"camera": {"position": [0, 1, 3], "target": [0, 0, 0]},
      "lights": {"sun": {"type": "directional", "cascades": 1, "distance": 8, "size": 64}},
      "objects": {"crate": {"mesh": "box"}, "hidden": {"mesh": "box", "position": [3, 0, 0]},
                  "cloud": {"mesh": "box", "position": [3, 900, 0], "scale": [2, 2, 2]},
                  "aside": {"mesh": "box", "position": [90, 0, 0]}}})",
                                   "sights.json"));
  const std::vector<Sight> sights = find_sights(world.state());
  ASSERT_THAT(sights, ElementsAre(testing::Field(&Sight::slot, 0), testing::Field(&Sight::slot, 2)));
  EXPECT_NEAR(sights[0].point.y, 0.5, 1e-4);
  EXPECT_NEAR(sights[1].point.y, 901, 1e-3);
  EXPECT_GT(sights[0].eye.y, 2);
  EXPECT_NEAR(sights[0].eye.x, sights[0].point.x, 1e-4);
}

}  // namespace
}  // namespace shadowbench
