#include <gmock/gmock.h>

#include "test_scene.hpp"

namespace shadow_cache {
namespace {

using testing::Each;

class Tactics : public testing::TestWithParam<const char*> {
 protected:
  /// Nudges each instance that `moves` picks, and gives the lamp's tactic on the frame that follows.
  template <class Picks>
  Tactic after_moving(Picks moves) {
    for (TestScene::Instance& instance : trial.scene.instances)
      instance.model[13] += moves(instance) ? 0.001F : 0;
    trial.next();
    return trial.policy->tactics()[0];
  }
  Tactic after_moving_percent(std::uint32_t percent) {
    return after_moving(
        [percent](const auto& instance) { return (instance.id * 2654435761U >> 8U) % 100 < percent; });
  }

  static TestScene lit_grid() {
    TestScene scene = grid_scene(20);
    scene.lights = {{.position = {19, 3, 19}, .range = 30}};
    return scene;
  }

  PolicyTrial trial{GetParam(), lit_grid()};
};
INSTANTIATE_TEST_SUITE_P(, Tactics, testing::Values("precise", "layered"));

TEST_P(Tactics, FollowTheShareOfALightsCastersThatChange) {
  for (const auto& [percent, tactic] :
       {std::pair{5, Tactic::rectangles}, {22, Tactic::one_rectangle}, {60, Tactic::whole_faces}}) {
    EXPECT_EQ(after_moving_percent(percent), tactic);
    EXPECT_EQ(after_moving_percent(0), Tactic::keep);
  }
}

TEST_P(Tactics, StopTrackingAfterTwoCrowdedFramesAndResumeOnTheFirstStillOne) {
  EXPECT_EQ(after_moving_percent(100), Tactic::whole_faces);
  EXPECT_EQ(after_moving_percent(100), Tactic::whole_faces);
  for (int frame = 0; frame < 50; ++frame) EXPECT_EQ(after_moving_percent(100), Tactic::untracked);
  EXPECT_THAT(trial.plan.redraws, Each(testing::Field(&Redraw::cause, Cause{Reason::many_changes})));
  // Nothing is above the lamp, so that face stays blank.
  EXPECT_EQ(trial.plan.redraws.size(), 5U);
  EXPECT_EQ(after_moving_percent(0), Tactic::resume);
  EXPECT_EQ(after_moving_percent(0), Tactic::keep);
}

TEST_P(Tactics, ResumeWhenTheCrowdThins) {
  for (int frame = 0; frame < 3; ++frame) after_moving_percent(100);
  for (int frame = 0; frame < 33; ++frame) after_moving_percent(5);
  for (int frame = 0; frame < 20; ++frame) EXPECT_EQ(after_moving_percent(5), Tactic::rectangles);
}

TEST_P(Tactics, SeldomChangeUnderAnySteadyCrowd) {
  for (std::uint32_t percent = 0; percent <= 40; ++percent) {
    int resumes = 0;
    for (int frame = 0; frame < 200; ++frame)
      resumes += after_moving_percent(percent) == Tactic::resume ? 1 : 0;
    EXPECT_LE(resumes, 4) << percent;
  }
}

TEST_P(Tactics, KeepTrackingACrowdThatLeavesFacesOrLightsAlone) {
  for (int frame = 0; frame < 10; ++frame) {
    EXPECT_EQ(after_moving([](const auto& instance) { return instance.model[12] > 22; }),
              Tactic::whole_faces);
    for (const Redraw& redraw : trial.plan.redraws) EXPECT_NE(redraw.face, 1U);
  }
  trial.scene.lights[0].position[1] = 100;
  trial.next();
  for (int frame = 0; frame < 10; ++frame) EXPECT_EQ(after_moving_percent(100), Tactic::keep);
}

}  // namespace
}  // namespace shadow_cache
