#include <array>
#include <cmath>
#include <functional>

#include <gmock/gmock.h>

#include "gpu/device.hpp"
#include "io/errors.hpp"
#include "render/atlas_comparer.hpp"
#include "render/light_maps.hpp"
#include "render/shadows/shadow_pass.hpp"
#include "render/test_player.hpp"

namespace shadowbench {
namespace {

using shadow_cache::Operation;
using shadow_cache::Plan;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view CRATE_SCENE = R"({"atlas": {"point_size": 16, "spot_size": 16},
  "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
  "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10},
             "dark": {"type": "spot", "position": [0, 0, 0], "range": 10, "shadows": false}},
  "steps": [{"frame": 1, "patch": {"objects": {"crate": {"position": [0, 0, 3]}}}}]})";

/// Draws the player's frame by a plan that no policy made.
FrameCounters draw_plan(const TestPlayer& player, const Plan& plan) {
  ShadowPass& pass = player.maps.pass();
  pass.prepare(player.playback.state());
  const FrameCounters counters = pass.record(player.maps.views(), plan);
  pass.submit();
  return counters;
}

TEST(ShadowPass, EveryPolicyAndRecorderGivesTheSameBits) {
  const auto forest = generate_scenario({.preset = "forest",
                                         .meshes = 40,
                                         .point_lights = 3,
                                         .spot_lights = 2,
                                         .movers = 9,
                                         .moving_lights = 1,
                                         .cutouts = 12,
                                         .blocks = 2,
                                         .size = 40});
  TestPlayer uncached(forest, "none", RecorderKind::direct);
  std::vector<std::unique_ptr<TestPlayer>> players;
  players.reserve(shadow_cache::POLICY_NAMES.size() + 1);
  for (const std::string_view policy : shadow_cache::POLICY_NAMES)
    players.push_back(std::make_unique<TestPlayer>(forest, policy, RecorderKind::indirect));
  players.push_back(std::make_unique<TestPlayer>(forest, "layered", RecorderKind::direct));
  AtlasComparer comparer(test_graphics());
  for (int frame = 0; frame < 3; ++frame) {
    uncached.advance();
    for (const auto& player : players) {
      player->advance();
      EXPECT_EQ(comparer.compare(uncached.maps, player->maps).size(), 0);
      EXPECT_LT(player->counters.draws, uncached.counters.draws);
    }
  }
}

TEST(ShadowPass, ALostAtlasKeepsNoTexelInEitherLayer) {
  TestPlayer player(R"({"atlas": {"point_size": 16, "spot_size": 16},
    "lights": {"lamp": {"type": "spot", "position": [0, 0, 0], "range": 10}},
    "steps": [{"frame": 1, "lose_atlas": false}, {"frame": 2, "lose_atlas": true}]})");
  const auto centre_after = [&player](std::optional<Operation> operation) {
    Plan plan{.lists_casters = true};
    if (operation) plan.redraws.push_back({.rect = {0, 0, 16, 16}, .operation = *operation});
    draw_plan(player, plan);
    return player.depths().at(8, 8);
  };
  const shadow_cache::AtlasLayout first = player.playback.state().atlas;
  centre_after(Operation::redraw_static);
  player.playback.advance();
  EXPECT_EQ(player.playback.state().atlas, first);
  EXPECT_EQ(centre_after(Operation::restore), 1);

  player.playback.advance();
  EXPECT_EQ(player.playback.state().atlas.generation, first.generation + 1);
  EXPECT_EQ(player.playback.state().atlas.spot_size, first.spot_size);
  EXPECT_LT(centre_after({}), 1);
  EXPECT_LT(centre_after(Operation::restore), 1);
  EXPECT_EQ(centre_after(Operation::redraw), 1);
}

TEST(AtlasComparer, CountsTheTexelsOfEachFaceThatDiffers) {
  const TestPlayer before(CRATE_SCENE);
  TestPlayer after(CRATE_SCENE);
  after.advance();
  const auto faces = AtlasComparer(test_graphics()).compare(before.maps, after.maps);
  ASSERT_EQ(faces.size(), 2);
  EXPECT_EQ(faces[0].face, 0);
  EXPECT_EQ(faces[1].face, 4);
  // The crate's near side spans 0.5 / 2.5 of the half face: two texel centres each way.
  EXPECT_EQ(faces[0].texels, 16);
}

TEST(AtlasComparer, CountsAlikeInItsShaderAndOnTheHost) {
  for (const int size : {31, 33, 400}) {
    const std::string scene = R"({"atlas": {"point_size": )" + std::to_string(size) + R"(},
      "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}}, "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
      "steps": [{"frame": 1, "patch": {"objects": {"crate": {"position": [0, 0.5, -3]}}}}]})";
    const TestPlayer before(scene);
    TestPlayer after(scene);
    after.advance();
    const Image<float> first = read_light_maps(before.maps).at(0).raw;
    const Image<float> second = read_light_maps(after.maps).at(0).raw;
    std::array<std::uint32_t, 6> expected{};
    for (std::size_t texel = 0; texel < first.pixels.size(); ++texel)
      expected.at(texel % first.width / first.height) += first.pixels[texel] != second.pixels[texel] ? 1 : 0;
    std::array<std::uint32_t, 6> found{};
    for (const FaceDifference& face : AtlasComparer(test_graphics()).compare(before.maps, after.maps))
      found.at(face.face) = face.texels;
    EXPECT_GT(expected[5], 0);
    EXPECT_EQ(found, expected) << size;
  }
}

TEST(ShadowPass, TouchesNothingOutsideAPlansRectangles) {
  for (const RecorderKind recorder : {RecorderKind::direct, RecorderKind::indirect}) {
    TestPlayer player(CRATE_SCENE, recorder);
    player.playback.advance();
    const FrameCounters counters = draw_plan(
        player, {.redraws = {{.face = 0, .rect = {0, 0, 8, 16}}, {.face = 4, .rect = {0, 0, 16, 8}}}});
    EXPECT_EQ(counters.faces, 2);
    EXPECT_EQ(counters.texels, 256);
    const DepthImage map = player.depths();
    EXPECT_EQ(map.at(7, 8), 1);
    EXPECT_LT(map.at(8, 8), 1);
    EXPECT_LT(map.at(64 + 8, 7), 1);
    EXPECT_EQ(map.at(64 + 8, 8), 1);
  }
}

TEST(ShadowPass, DrawsTheYardIn4800CallsAndAnEmptyPlanInNone) {
  TestPlayer player(generate_scenario({.size = 8}), "scene", RecorderKind::direct);
  EXPECT_EQ(player.counters.draws, 4800);
  EXPECT_EQ(player.counters.faces, 24);
  EXPECT_LT(player.counters.commands, 4800 + 2 * 24);
  player.advance();
  EXPECT_EQ(player.counters, FrameCounters{});
}

TEST(ShadowPass, TimesTheDevice) {
  const TestPlayer player(CRATE_SCENE);
  EXPECT_GT(ShadowMaps(player.playback, RecorderKind::direct, nullptr, true).draw().gpu_us.value_or(0), 0);
}

TEST(ShadowPass, RefusesAPlanThatIsOutOfRange) {
  TestPlayer player(CRATE_SCENE, RecorderKind::indirect);
  const shadow_cache::Rect whole = {0, 0, 16, 16};
  const std::vector<std::pair<Plan, std::string>> plans = {
      {{{{.light = 2, .rect = whole}}}, "names light 2"},
      {{{{.light = 1, .rect = whole}}}, "has no row"},
      {{{{.face = 6, .rect = whole}}}, "names face 6"},
      {{{{.rect = {UINT32_MAX, 0, 2, 2}}}}, "leaves its face"},
      {{{{.rect = {}}}}, "is empty"},
      {{{{.rect = whole, .operation = Operation::restore}}}, "lists no casters"},
      {{{{.rect = whole, .caster_count = 2}}, true, {0}}, "takes 2 casters"},
      {{{{.rect = whole, .caster_count = 1}}, true, {1}}, "lists slot 1"}};
  for (const auto& bad : plans) {
    EXPECT_THAT([&] { draw_plan(player, bad.first); }, ThrowsMessage<PolicyError>(HasSubstr(bad.second)));
  }
}

TEST(ShadowPass, RefusesAnAtlasPastTheDevicesLimitsWithTheNumbers) {
  EXPECT_THAT(
      [] { TestPlayer(generate_scenario({.point_lights = 400, .size = 8}), "none", RecorderKind::direct); },
      ThrowsMessage<InputError>(HasSubstr("400 rows make 2400 faces")));
}

TEST(ShadowPass, LabelsEachLightAndFace) {
  static std::string labels;
  Graphics graphics({.selector = "llvmpipe", .validate = true, .labels = true});
  const auto crate = parse_scenario(CRATE_SCENE, "crate.json");
  for (const RecorderKind recorder : {RecorderKind::direct, RecorderKind::indirect}) {
    // The first frame goes to the real functions, under validation.
    TestPlayer player(crate, "precise", recorder, graphics);
    Device& device = graphics.device();
    const auto begin =
        std::exchange(device.begin_debug_label, [](VkCommandBuffer, const VkDebugUtilsLabelEXT* label) {
          labels += std::string("[") + label->pLabelName;
        });
    const auto end = std::exchange(device.end_debug_label, [](VkCommandBuffer) { labels += "]"; });
    player.advance();
    EXPECT_EQ(std::exchange(labels, ""), "[lamp[+x: instance moved][+z: instance moved]]");
    device.begin_debug_label = begin;
    device.end_debug_label = end;
  }
}

}  // namespace
}  // namespace shadowbench
