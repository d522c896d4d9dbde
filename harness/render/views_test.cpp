// Drawing and lighting with maps that are described by views.
#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "image/view_comparison.hpp"
#include "io/errors.hpp"
#include "render/atlas_comparer.hpp"
#include "render/lit/lit_stage.hpp"
#include "render/shadows/shadow_pass.hpp"
#include "render/test_player.hpp"

namespace shadowbench {
namespace {

/// The camera circles under a roof with holes, past a lamp that it sometimes cannot see.
std::shared_ptr<const Scenario> courtyard(bool cull_lights = true, std::string_view steps = "[]") {
  return parse_scenario(fmt::format(R"({{"frames": 40, "atlas": {{"point_size": 16}}, "steps": {},
      "camera": {{"position": [0, 3, 0], "target": [-4, 0, 4], "size": [96, 54], "cull_lights": {},
                  "motion": {{"orbit": 4, "period": 50, "spin": [0, 31, 0]}}}},
      "textures": {{"holes": {{"size": [2, 1], "rgba": [255, 255, 255, 255, 255, 255, 255, 0]}}}},
      "materials": {{"slats": {{"albedo_tex": "holes", "alpha_mode": "mask", "uv_scale": [3, 1], "uv_rotation": 33}}}},
      "objects": {{"floor": {{"mesh": "plane", "scale": [40, 1, 40]}},
                   "roof": {{"mesh": "plane", "material": "slats", "position": [0, 6, 0], "scale": [18, 1, 18]}},
                   "ball": {{"mesh": "sphere", "position": [9, 1, 0], "motion": {{"orbit": 2, "period": 9}}}}}},
      "lights": {{"lamp": {{"type": "point", "position": [9, 2, 0], "range": 4, "intensity": 3}},
                  "sun": {{"type": "directional", "direction": [0.4, -1, -0.3], "cascades": 2, "distance": 16,
                           "size": 64, "intensity": 0.6}}}}}})",
                                    steps, cull_lights),
                        "courtyard.json");
}

TEST(ViewDrawing, EveryPolicyAndRecorderMatchesAFreshDrawing) {
  // One multi-draw then spans viewports of different sizes and biases.
  Playback playback(test_graphics(),
                    courtyard(true, R"([{"frame": 5, "patch": {"lights": {"lamp": {"depth_bias": 0.1},
      "moon": {"type": "directional", "direction": [-1, -2, 0], "cascades": 3, "size": 16, "depth_bias": 0.2}}}}])"));
  ShadowMaps fresh(playback, RecorderKind::direct);
  std::vector<std::unique_ptr<ShadowMaps>> cached;
  for (const std::string_view policy : shadow_cache::POLICY_NAMES) {
    for (const RecorderKind recorder : {RecorderKind::direct, RecorderKind::indirect})
      cached.push_back(std::make_unique<ShadowMaps>(playback, recorder, shadow_cache::make_policy(policy)));
  }
  AtlasComparer comparer(test_graphics());
  std::size_t unwanted = 0;
  for (int frame = 0; frame < 14; ++frame) {
    playback.advance();
    fresh.draw();
    unwanted += std::ranges::count(fresh.views().faces(), false, &PlacedFace::wanted);
    for (const std::unique_ptr<ShadowMaps>& maps : cached) {
      maps->draw();
      EXPECT_EQ(comparer.compare(fresh, *maps).size(), 0)
          << "frame " << frame << ", case " << &maps - cached.data();
    }
  }
  EXPECT_THAT(unwanted, testing::AllOf(testing::Gt(12), testing::Lt(13 * 6)));
}

TEST(ViewDrawing, TheComparerNamesACascadeThatMissedAStep) {
  TestPlayer stale(courtyard(), "precise", RecorderKind::indirect);
  ShadowMaps fresh(stale.playback, RecorderKind::direct);
  fresh.draw();
  stale.playback.advance();
  fresh.draw();
  const std::vector<FaceDifference> faces = AtlasComparer(test_graphics()).compare(fresh, stale.maps);
  ASSERT_FALSE(faces.empty());
  EXPECT_EQ(faces.back().light, 1);
  EXPECT_EQ(faces.back().face, 1);
}

TEST(ViewDrawing, RefusesARedrawOutsideAWantedWindow) {
  TestPlayer player(courtyard(), "none", RecorderKind::indirect);
  while (player.maps.views().views().front().wanted != 0) player.advance();
  const FrameViews& views = player.maps.views();
  const auto last = static_cast<std::uint32_t>(views.views().size()) + 1;
  const shadow_cache::View& sheet = views.views().back();
  const std::vector<std::pair<shadow_cache::Redraw, std::string>> redraws = {
      {{.light = 0, .rect = {0, 0, 1, 1}}, R"(light "lamp", which has no row)"},
      {{.light = 1, .rect = {0, 0, 1, 1}}, R"(light "sun", which has no row)"},
      {{.light = 2, .rect = {0, 0, 1, 1}}, R"(view 0 ("lamp" +x), which is not wanted)"},
      {{.light = last, .face = 1, .rect = sheet.window}, "a view has only face 0"},
      {{.light = last, .rect = sheet.tile.whole()}, "leaves the window"},
      {{.light = last + 1, .rect = sheet.window}, "there are 2 lights and"}};
  for (const auto& bad : redraws) {
    EXPECT_THAT([&] { player.maps.pass().record(views, {.redraws = {bad.first}}); },
                testing::ThrowsMessage<PolicyError>(testing::HasSubstr(bad.second)));
  }
}

struct LitPlayer {
  explicit LitPlayer(std::shared_ptr<const Scenario> scenario,
                     std::unique_ptr<shadow_cache::Policy> policy = shadow_cache::make_precise_policy())
      : playback(test_graphics(), std::move(scenario)),
        maps(playback, RecorderKind::indirect, std::move(policy)) {}

  ColorImage next() {
    view.advance(playback.advance());
    maps.draw();
    return view.picture(playback.state(), maps);
  }

  Playback playback;
  ShadowMaps maps;
  LitView view{test_graphics(), playback.resources()};
};

TEST(ViewLighting, ShowsNoSeamWhereAMapWrapsAndNoTraceOfCulling) {
  LitPlayer wrapped(courtyard());
  LitPlayer unculled(courtyard(false));
  LitPlayer ordinary(courtyard());
  ordinary.maps.use_ordinary_cascades();
  for (int frame = 0; frame < 8; ++frame) {
    const ColorImage picture = wrapped.next();
    EXPECT_EQ(compare_views_exactly(picture, unculled.next()).wrong, 0) << frame;
    const ColorImage unwrapped = ordinary.next();
    std::size_t apart = 0;
    for (std::size_t pixel = 0; pixel < picture.pixels.size(); ++pixel)
      apart += std::abs(picture.pixels[pixel].g - unwrapped.pixels[pixel].g) > 2 ? 1 : 0;
    EXPECT_EQ(apart, 0) << frame;
    EXPECT_EQ(ordinary.maps.views().views().size(), 6 + 2);
    EXPECT_GT(wrapped.maps.views().views().size(), 6 + 4);
  }
}

TEST(ViewLighting, PackedTilesGiveTheMapsAndThePictureThatRowsDo) {
  LitPlayer rows(courtyard(false));
  LitPlayer packed(courtyard(false, R"([{"frame": 0, "patch": {"atlas": {"packed": {"size": 128}}}}])"));
  for (int frame = 0; frame < 3; ++frame)
    EXPECT_TRUE(compare_views(rows.next(), packed.next()).matches()) << frame;
  const std::vector<LightMap> expected = read_light_maps(rows.maps);
  const std::vector<LightMap> actual = read_light_maps(packed.maps);
  ASSERT_EQ(actual.size(), 2);
  for (std::size_t light = 0; light < actual.size(); ++light) {
    const shadow_cache::Tile& tile = actual[light].faces.back().view.tile;
    EXPECT_GT(tile.x + tile.y, 0);
    ASSERT_TRUE(same_size(expected[light].raw, actual[light].raw));
    EXPECT_TRUE(compare_depths(user_depths(expected[light]), user_depths(actual[light]), {.specks = true},
                               actual[light].kind())
                    .matches());
  }
}

TEST(ViewLighting, ASunShadowsWhatLiesBehindACasterHoweverFarAway) {
  for (const int height : {2, 3000}) {
    LitStage stage(fmt::format(R"({} "objects": {{{},
          "lid": {{"mesh": "plane", "position": [{}, {}, 0], "scale": [2, 1, 2]}}}},
        "lights": {{"sun": {{"type": "directional", "direction": [3, -4, 0], "intensity": 0.5, "size": 128, "distance": 20}}}})",
                               LitStage::OVERHEAD_CAMERA, LitStage::FLOOR, 2 - 0.75 * height, height));
    for (const float x : {2.0F, 2.6F}) EXPECT_NEAR(stage.floor_at(x, 0).g, 0, 0.01) << height;
    for (const float x : {-3.0F, 3.5F}) EXPECT_NEAR(stage.floor_at(x, 0).g, 0.5 * 0.8, 0.01) << height;
    EXPECT_NEAR(stage.floor_at(2, 1.5F).g, 0.5 * 0.8, 0.01) << height;
  }
}

/// Draws frame 0, and from then on leaves everything late. With `owns_up` it says what it drew.
class StuckPolicy final : public shadow_cache::Policy {
 public:
  explicit StuckPolicy(bool owns_up) : owns_up_(owns_up) {}

  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
    if (std::exchange(started_, true)) return later_;
    const shadow_cache::Plan& first = uncached_->plan(frame);
    for (const shadow_cache::Redraw& redraw : first.redraws) {
      if (owns_up_)
        later_.late.push_back({view_of(frame, redraw.light, redraw.face), redraw.light, redraw.face, 1});
    }
    return first;
  }
  [[nodiscard]] shadow_cache::Abilities abilities() const override { return {.views = true, .budget = true}; }

 private:
  bool owns_up_;
  bool started_ = false;
  std::unique_ptr<shadow_cache::Policy> uncached_ = shadow_cache::make_uncached_policy();
  shadow_cache::Plan later_;
};

TEST(ViewLighting, LooksALateMapUpWithTheGeometryThatItWasDrawnWith) {
  const auto scenario = parse_scenario(fmt::format(R"({{{} "objects": {{{},
        "crate": {{"mesh": "box", "position": [1, 1, 1]}}}},
      "lights": {{"lamp": {{"type": "point", "position": [0, 3, 0], "range": 12, "intensity": 9}}}},
      "steps": [{{"frame": 1, "patch": {{"lights": {{"lamp": {{"position": [3, 3, 3]}}}}}}}}]}})",
                                                   LitStage::OVERHEAD_CAMERA, LitStage::FLOOR),
                                       "late.json");
  for (const bool owns_up : {true, false}) {
    LitPlayer player(scenario, std::make_unique<StuckPolicy>(owns_up));
    // The floor at (2, 2).
    EXPECT_EQ(player.next().at(16, 16).g, 0);
    EXPECT_EQ(player.next().at(16, 16).g == 0, owns_up);
  }
}

}  // namespace
}  // namespace shadowbench
