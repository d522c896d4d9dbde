#include "reference/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <gmock/gmock.h>

#include "check/selection.hpp"
#include "check/twin.hpp"
#include "image/depth_comparison.hpp"
#include "scene/load.hpp"
#include "testing/folders.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {
namespace {

using testing::IsEmpty;

TEST(Reference, MeasuresDistanceOverRangeToAWall) {
  const World world(parse_scenario(R"({"atlas": {"point_size": 2},
      "objects": {"wall": {"mesh": "quad", "position": [0, 2, 2], "scale": [4, 4, 1]}},
      "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}}})",
                                   "wall.json"));
  const DepthImage map = RayCaster(world.state()).map(world.state().lights[0]);
  EXPECT_NEAR(map.at(8, 0), std::sqrt(6.0) / 10, 1e-6);
  EXPECT_EQ(map.at(8, 1), 1);
  EXPECT_EQ(map.at(10, 0), 1);
}

TEST(Reference, AgreesWithTheUncachedMapsAfterEveryEditOfTheCatalogue) {
  for (const std::filesystem::path& file : scenario_files(std::array{source_folder() / "scenes"})) {
    const auto scenario = load_scenario(file);
    // These go where rounding decides what a map shows, and a ray caster rounds otherwise.
    if (scenario->name.starts_with("seeded-") || scenario->name == "far-narrow-spot") continue;
    std::vector<std::uint32_t> frames = {0};
    for (const Step& step : scenario->steps) {
      if (step.frame > 0 && !step.summary.empty()) frames.push_back(step.frame);
    }
    const ReferenceVerdict verdict = compare_with_reference(test_graphics(), scenario, frames);
    EXPECT_THAT(verdict.mismatches, IsEmpty()) << scenario->name;
    if (std::ranges::any_of(World(scenario).state().lights, &LightState::has_map)) {
      EXPECT_GT(verdict.covered, 0) << scenario->name;
    }
  }
}

// A device with 4 sub-pixel bits may draw everything 1/32 of a texel off.
TEST(Reference, TheToleranceFollowsTheSubPixelBits) {
  int refused_with_eight = 0;
  for (const char* name :
       {"caster-moves", "light-range", "shape-vertices", "alpha-uv-rotate", "yard", "forest"}) {
    const auto scenario = load_scenario(source_folder() / "scenes" / (std::string(name) + ".json"));
    World world(scenario);
    while (world.state().frame < scenario->golden_frames.back()) world.advance();
    const RayCaster rays(world.state());
    const bool specks =
        std::ranges::count(world.state().materials, AlphaMode::mask, &MaterialSlot::alpha_mode) > 0;
    for (const LightState& light : world.state().lights) {
      const DepthImage exact = rays.map(light);
      const auto passes = [&](const DepthImage& drawn, std::uint32_t bits) {
        return compare_depths(exact, drawn, {.specks = specks, .sub_pixel_bits = bits}).matches();
      };
      const DepthImage coarse = rays.map(light, glm::vec2(1.0F / 32));
      EXPECT_TRUE(passes(coarse, 4)) << name << " " << light.name;
      EXPECT_EQ(passes(coarse, 12), passes(coarse, 8)) << name << " " << light.name;
      refused_with_eight += passes(coarse, 8) ? 0 : 1;

      LightState moved = light;
      moved.position += glm::vec3(0.01F * light.range);
      if (std::ranges::min(exact.pixels) < 1) {
        EXPECT_FALSE(passes(rays.map(moved), 4)) << name << " " << light.name;
      }
    }
  }
  EXPECT_GE(refused_with_eight, 6);
}

TEST(Reference, RejectsMapsDrawnFromASlightlyDifferentScene) {
  AtlasComparer comparer(test_graphics());
  Twin twin(test_graphics(), comparer, load_scenario(source_folder() / "scenes/alpha-uv-rotate.json"), {},
            Readback::every_frame);
  twin.step();
  const auto mismatches_after = [&twin](void (*edit)(WorldState&)) {
    WorldState state = twin.world().state();
    edit(state);
    ReferenceVerdict verdict;
    hold_to_reference(twin.maps(), state, test_graphics().info(), verdict);
    return verdict.mismatches.size();
  };
  EXPECT_EQ(mismatches_after([](WorldState&) {}), 0);
  EXPECT_GT(mismatches_after([](WorldState& state) { state.casters.models[1][3].x += 0.024F; }), 0);
  EXPECT_GT(mismatches_after([](WorldState& state) { state.materials[1].uv_rotation = 5; }), 0);
  EXPECT_GT(mismatches_after([](WorldState& state) { state.materials[1].alpha_mode = AlphaMode::opaque; }),
            0);
  EXPECT_GT(mismatches_after([](WorldState& state) { state.casters.layers[1] = 0; }), 0);
}

}  // namespace
}  // namespace shadowbench
