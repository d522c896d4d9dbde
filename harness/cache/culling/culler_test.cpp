#include "shadow_cache/culler.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include <gmock/gmock.h>

#include "test_scene.hpp"

namespace shadow_cache {
namespace {

TEST(Culler, ListsNothingForAFrameThatLeavesCastersOut) {
  PolicyTrial trial("none");
  Culler culler;
  EXPECT_TRUE(culler.with_casters(trial.scene.inputs(), trial.plan).lists_casters);
  trial.scene.complete = false;
  EXPECT_EQ(culler.with_casters(trial.scene.inputs(), trial.plan), trial.plan);
}

/// The texel on which a device puts a point, working in floats as a vertex shader does.
std::optional<Rect> texel_on_device(const Vec3& point, const TestScene::Light& spot, std::uint32_t size) {
  const FaceAxes axes = spot_axes(spot.direction, spot.outer_angle);
  const auto along = [&](const Vec3& axis) {
    float sum = 0;
    for (std::size_t i = 0; i < 3; ++i) sum = std::fma(point[i] - spot.position[i], axis[i], sum);
    return sum;
  };
  const auto side = static_cast<float>(size);
  const float x = (along(axes.right) / along(axes.forward) + 1) * side / 2;
  const float y = (along(axes.down) / along(axes.forward) + 1) * side / 2;
  if (std::min(x, y) < 0 || std::max(x, y) >= side) return std::nullopt;
  return Rect{static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), 1, 1};
}

TEST(Culler, ListsASpeckWhereverRoundingPutsItUnderAFarNarrowSpot) {
  std::mt19937 random(1);
  const auto within = [&](float reach) { return reach * (static_cast<float>(random() % 20001) / 10000 - 1); };
  Culler culler;
  int seen = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec3 light = {within(2e4F), within(2e4F), within(2e4F)};
    const Vec3 speck = {within(1), within(1), within(1)};
    TestScene scene;
    scene.atlas.spot_size = 4096;
    scene.lights = {{.kind = LightKind::spot,
                     .position = light,
                     .range = 4e4F,
                     .direction = {-light[0], -light[1], -light[2]},
                     .outer_angle = 0.01F}};
    scene.instances = {{.model = placed_at(speck[0], speck[1], speck[2], 1e-5F)}};
    const std::optional<Rect> texel = texel_on_device(speck, scene.lights[0], scene.atlas.spot_size);
    if (!texel) continue;
    ++seen;
    const Plan one_texel = {.redraws = {{.rect = *texel}}};
    ASSERT_THAT(culler.with_casters(scene.inputs(), one_texel).casters, testing::ElementsAre(0)) << trial;
  }
  EXPECT_GT(seen, 1000);
}

}  // namespace
}  // namespace shadow_cache
