// How little the caching policies redraw in Views.
#include <gtest/gtest.h>

#include "view_editor.hpp"

namespace shadow_cache {
namespace {

class ViewCaching : public testing::TestWithParam<const char*> {
 protected:
  static constexpr std::uint32_t SIZE = 256;

  /// A sun with two cascades over a field of boxes, and no rows.
  ViewCaching() : trial(GetParam(), grid_scene(20)) {
    trial.scene.lights.clear();
    step({0, 0, 0});
  }

  const Plan& step(const DoubleVec3& by) {
    for (std::size_t axis = 0; axis < 3; ++axis) eye[axis] += by[axis];
    views().clear();
    fitter.fit(level_camera(eye), sun, std::array{Tile{2, 0, 0, 0, SIZE}, Tile{2, 1, 0, 0, SIZE}}, views());
    return trial.next();
  }

  void become_cube() {
    views().clear();
    const TestScene lamps = grid_scene(1);
    add_light_views(view_group(lamps.inputs(), 0), {}, 0, views());
    trial.next();
  }

  [[nodiscard]] std::uint64_t texels() const {
    std::uint64_t sum = 0;
    for (const Redraw& redraw : trial.plan.redraws)
      sum += redraw.operation == Operation::redraw_static ? 0 : redraw.rect.area();
    return sum;
  }
  std::vector<View>& views() { return trial.scene.views; }
  [[nodiscard]] static bool whole_scene() { return GetParam() == std::string_view("scene"); }

  PolicyTrial trial;
  DoubleVec3 eye = {15, 2, 3};
  Sun sun = {.id = 3, .direction = {0.4F, -1, -0.3F}, .distance = 20};
  CascadeFitter fitter;
};

TEST_P(ViewCaching, AStepDrawsExactlyTheTexelsThatCameIntoTheCascades) {
  EXPECT_EQ(texels(), 2 * SIZE * SIZE);
  EXPECT_TRUE(step({0, 0, 0}).redraws.empty());
  std::uint64_t all = 0;
  for (int frame = 0; frame < 100; ++frame) {
    const std::vector<Cascade> before(fitter.cascades().begin(), fitter.cascades().end());
    step({frame < 50 ? 0.11 : -0.07, 0, 0.13});
    std::uint64_t expected = 0;
    for (std::size_t index = 0; index < 2; ++index) {
      const auto kept = [](std::uint32_t a, std::uint32_t b) {
        return std::max((a - b) % SIZE, (b - a - 1) % SIZE + 1);
      };
      const Cascade& now = fitter.cascades()[index];
      expected +=
          SIZE * SIZE - kept(now.wrap_x, before[index].wrap_x) * kept(now.wrap_y, before[index].wrap_y);
    }
    EXPECT_EQ(texels(), expected) << frame;
    all += expected;
  }
  EXPECT_GT(all, SIZE * SIZE);
}

TEST_P(ViewCaching, AWindowThatShrinksDrawsNothingAndOneThatGrowsTheDifference) {
  become_cube();
  views()[3].window = {10, 10, 20, 30};
  EXPECT_TRUE(trial.next().redraws.empty());
  views()[3].window = {8, 9, 30, 40};
  EXPECT_EQ(trial.next().redraws.size(), 4U);
  EXPECT_EQ(texels(), 30 * 40 - 20 * 30);
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::window_grew, 1}));
}

TEST_P(ViewCaching, ANewKeyRedrawsItsOwnWindowAlone) {
  become_cube();
  const auto only_redraw = [&] {
    EXPECT_EQ(trial.next().redraws.size(), 1U);
    EXPECT_EQ(trial.plan.redraws.at(0).rect, views().at(trial.plan.redraws.at(0).light).window);
    return trial.first_cause().reason;
  };
  ++views()[1].generation;
  EXPECT_EQ(only_redraw(), Reason::view_generation);
  views()[2].tile.layer = 9;
  EXPECT_EQ(only_redraw(), Reason::tile_changed);
  const View last = views().back();
  views().pop_back();
  std::ranges::reverse(views());
  EXPECT_TRUE(trial.next().redraws.empty());
  views().push_back(last);
  EXPECT_EQ(only_redraw(), Reason::view_added);
  views()[0].far_plane = 5;
  EXPECT_EQ(only_redraw(), Reason::light_moved);
}

TEST_P(ViewCaching, AnUnwantedViewGathersDirt) {
  become_cube();
  for (View& view : views()) view.wanted = 0;
  EXPECT_TRUE(trial.next().redraws.empty());
  for (View& view : views()) view.wanted = 1;
  EXPECT_TRUE(trial.next().redraws.empty());

  for (View& view : views()) view.wanted = 0;
  trial.scene.instances[105].model[13] = -0.2F;
  EXPECT_TRUE(trial.next().redraws.empty());
  EXPECT_TRUE(trial.next().redraws.empty());
  views()[3].wanted = 1;
  EXPECT_EQ(trial.next().redraws.back().cause, (Cause{Reason::instance_moved, 105}));
  EXPECT_LE(texels(), whole_scene() ? 64 * 64 : 16 * 16);
}

TEST_P(ViewCaching, ACasterFarTowardTheSunCasts) {
  trial.scene.instances.push_back({999, placed_at(15 - 4000, 10'000, 10 + 3000)});
  EXPECT_FALSE(trial.next().redraws.empty());
  if (whole_scene()) return;
  EXPECT_GT(std::ranges::count(trial.plan.casters, 400U), 0);
  EXPECT_LT(texels(), SIZE * SIZE / 10);
}

TEST_P(ViewCaching, AMoverUnderAWalkingCameraCostsLittleInEitherLayer) {
  if (whole_scene()) return;
  std::uint64_t in_both_layers = 0;
  for (int frame = 0; frame < 100; ++frame) {
    trial.scene.instances[108].model[12] += 0.02F;
    step({0.05, 0, 0.05});
    for (const Redraw& redraw : trial.plan.redraws) in_both_layers += redraw.rect.area();
  }
  EXPECT_LT(in_both_layers, 100 * 2 * SIZE * SIZE / 25);
}

INSTANTIATE_TEST_SUITE_P(Policies, ViewCaching, testing::Values("scene", "precise", "layered"));

}  // namespace
}  // namespace shadow_cache
