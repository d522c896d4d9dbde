#include "cookies/fill_queue.hpp"

#include <gmock/gmock.h>

#include "cookies/cookie_rig.hpp"
#include "io/errors.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::uint32_t TORCH = 7;

class Fills : public testing::Test, public CookieRig {
 protected:
  void SetUp() override {
    queue.begin_frame();
    queue.configure(4, 3);
  }

  /// Ends the frame with its turn, and begins the next.
  void end_frames(int count) {
    for (int frame = 0; frame < count; ++frame) {
      queue.turn();
      queue.begin_frame();
    }
  }

  std::string said(std::uint32_t layer) {
    const LayerStatus status = queue.status(layer);
    return std::string(fill_state_name(status.state)) + (status.filled ? " filled" : "");
  }

  void expect_late_refusal(std::uint32_t layer, const std::string& reason) {
    EXPECT_EQ(said(layer), "refused");
    EXPECT_THAT(queue.status(layer).reason, HasSubstr(reason));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(reason)));
    EXPECT_EQ(queue.layer_of(TORCH), 0) << "the light must stay as it was";
    EXPECT_EQ(queue.observe().refused, 1);
  }

  std::shared_ptr<const CookieImage> red = upload({1, 1, {255, 0, 0, 255}});
  std::shared_ptr<const CookieImage> blue = upload({1, 1, {0, 0, 255, 255}});
};

TEST_F(Fills, TakeThreeFramesWhetherAskedBeforeOrAfterTheTurn) {
  for (const std::uint32_t layer : {0, 1}) {
    if (layer == 1) queue.turn();
    EXPECT_EQ(queue.fill({red, layer}).layer, layer);
    if (layer == 0) queue.turn();
    std::vector<std::string> states = {said(layer)};
    for (int frame = 1; frame <= 3; ++frame) {
      EXPECT_THAT(texels(layer), AllNear(0, 0, 0));
      queue.begin_frame();
      queue.turn();
      states.push_back(said(layer));
    }
    EXPECT_THAT(states, ElementsAre("queued", "rasterizing", "copying", "written filled"));
    EXPECT_THAT(texels(layer), AllNear(1, 0, 0));
    queue.begin_frame();
  }
}

TEST_F(Fills, AreWrittenAndFilledTogetherForAReaderThatComesBeforeTheTurn) {
  queue.fill({red, 0});
  queue.fill({blue, 1});
  end_frames(3);
  EXPECT_EQ(said(0), "written filled");
  EXPECT_THAT(texels(0), AllNear(1, 0, 0));
  queue.turn();
  EXPECT_EQ(said(0), "written filled");
  EXPECT_EQ(said(1), "rasterizing") << "the early reader must not hold up or hurry the next fill";
  EXPECT_EQ(queue.observe().written, 1);
}

TEST_F(Fills, RunOneAtATimeInTheOrderAsked) {
  for (const std::uint32_t layer : {2, 0, 1}) queue.fill({red, layer});
  std::vector<std::string> frames;
  for (int frame = 0; frame < 8; ++frame) {
    queue.turn();
    frames.push_back({said(2)[0], said(0)[0], said(1)[0]});
    queue.begin_frame();
  }
  EXPECT_THAT(frames, ElementsAre("qqq", "rqq", "cqq", "wrq", "wcq", "wwr", "wwc", "www"));
}

TEST_F(Fills, OutliveTheirRequester) {
  auto requester = std::make_unique<FillRequest>(FillRequest{red, 1, 2, {0.25, 1, 1}});
  queue.project(TORCH, *requester);
  *requester = {blue, 2};
  requester.reset();
  end_frames(4);
  EXPECT_EQ(said(1), "written filled");
  EXPECT_THAT(texels(1), AllNear(0.5, 0, 0));
}

TEST_F(Fills, TouchTheirOwnLayerOnlyAndNeverConfigure) {
  array.bake(0, {0.25, 0.5, 3});
  queue.fill({red, 1});
  end_frames(4);
  EXPECT_THAT(texels(0), AllNear(0.25, 0.5, 3));
  EXPECT_THAT(texels(2), AllNear(0, 0, 0));
  EXPECT_EQ(said(0), "none filled");
  EXPECT_EQ(said(2), "none");
  EXPECT_EQ(queue.observe().configurations, 1);
}

TEST_F(Fills, LeaveTheLastOneInTheLayerAndReportTheLatest) {
  queue.fill({red, 1});
  queue.fill({blue, 1});
  end_frames(3);
  EXPECT_EQ(said(1), "queued filled");
  EXPECT_THAT(texels(1), AllNear(1, 0, 0));
  end_frames(3);
  EXPECT_EQ(said(1), "written filled");
  EXPECT_THAT(texels(1), AllNear(0, 0, 1));
}

TEST_F(Fills, DoNotLandOnALaterBake) {
  queue.fill({red, 1});
  end_frames(3);
  array.bake(1, {0, 1, 0});
  end_frames(1);
  EXPECT_THAT(texels(1), AllNear(0, 1, 0));
}

TEST_F(Fills, PointTheLightOnlyOnceWritten) {
  EXPECT_EQ(queue.project(TORCH, {red, 2}).layer, 2);
  queue.fill({red, 1});
  std::vector<int> layers;
  for (int frame = 0; frame < 6; ++frame) {
    end_frames(1);
    layers.push_back(queue.layer_of(TORCH));
  }
  EXPECT_THAT(layers, ElementsAre(-1, -1, -1, 2, 2, 2));
}

TEST_F(Fills, GoOnWhenClearCancelsTheirPointing) {
  queue.point(TORCH, 0);
  queue.project(TORCH, {red, 1});
  queue.project(TORCH, {blue, 2});
  queue.project(TORCH + 1, {blue, 0});
  end_frames(2);
  queue.clear(TORCH);
  for (int frame = 0; frame < 6; ++frame) {
    EXPECT_EQ(queue.layer_of(TORCH), NO_COOKIE);
    end_frames(1);
  }
  EXPECT_EQ(queue.layer_of(TORCH + 1), 0);
  queue.clear(TORCH + 1);
  EXPECT_EQ(said(0), "written filled");
  EXPECT_THAT(texels(0), AllNear(0, 0, 1));
  EXPECT_THAT(texels(1), AllNear(1, 0, 0));
}

TEST_F(Fills, AreCountedByObserve) {
  for (const std::uint32_t layer : {1, 2, 0, 9}) queue.fill({red, layer});
  EXPECT_EQ(queue.observe().queued, 3);
  EXPECT_FALSE(queue.observe().active);
  end_frames(5);
  queue.turn();
  queue.configure(4, 3);
  const QueueObservation seen = queue.observe();
  EXPECT_EQ(seen.queued, 0);
  EXPECT_EQ(seen.active.value().layer, 0);
  EXPECT_EQ(seen.active.value().state, FillState::rasterizing);
  EXPECT_THAT((std::array{seen.turns, seen.rasterized, seen.written, seen.refused}), ElementsAre(6, 3, 2, 1));
  EXPECT_EQ(seen.configurations, 2);
  EXPECT_GT(seen.cost.cpu_us, 0);
  EXPECT_GT(seen.cost.gpu_us, 0);
}

TEST_F(Fills, AreWipedByAConfigureOfTheSameSizeThatLeavesTheirState) {
  array.bake(0, {1, 1, 1});
  queue.fill({red, 1});
  end_frames(3);
  EXPECT_EQ(said(1), "written filled");
  queue.configure(4, 3);
  end_frames(1);
  EXPECT_EQ(said(0), "none");
  EXPECT_EQ(said(1), "written");
  EXPECT_THAT(texels(0), AllNear(0, 0, 0));
  EXPECT_THAT(texels(1), AllNear(0, 0, 0));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Fills, AreRefusedAtTheCallPastTheCount) {
  const FillAnswer answer = queue.project(TORCH, {red, 3});
  EXPECT_FALSE(answer.layer);
  EXPECT_EQ(answer.reason, "layer 3 is not below the configured count, 3");
  EXPECT_EQ(queue.status(3).reason, answer.reason);
  EXPECT_EQ(queue.observe().queued, 0);
  queue.configure(4, 8);
  end_frames(4);
  EXPECT_EQ(said(3), "refused");
  EXPECT_EQ(queue.layer_of(TORCH), NO_COOKIE);
}

TEST(UnconfiguredFills, AreRefusedAtTheCall) {
  CookieRig rig;
  const FillAnswer answer = rig.queue.fill({rig.upload({1, 1}), 0});
  EXPECT_FALSE(answer.layer);
  EXPECT_THAT(answer.reason, HasSubstr("not configured"));
  EXPECT_EQ(rig.queue.observe().queued, 0);
  EXPECT_EQ(rig.queue.observe().configurations, 0);
}

TEST_F(Fills, AreRefusedWhenTheirImageIsReleased) {
  queue.point(TORCH, 0);
  queue.project(TORCH, {red, 1});
  queue.fill({blue, 2});
  end_frames(1);
  red.reset();
  queue.turn();
  EXPECT_EQ(said(2), "rasterizing");
  end_frames(4);
  expect_late_refusal(1, "released");
}

TEST_F(Fills, NeedTheirImageNoLongerOnceRasterized) {
  queue.fill({red, 1});
  end_frames(2);
  red.reset();
  end_frames(2);
  EXPECT_THAT(texels(1), AllNear(1, 0, 0));
}

class FillsAfterFrames : public Fills, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(QueuedOrRasterizing, FillsAfterFrames, testing::Values(0, 1, 2));

TEST_P(FillsAfterFrames, AreRefusedWhenAConfigureRemovesTheirLayer) {
  queue.point(TORCH, 0);
  queue.project(TORCH, {red, 2});
  end_frames(GetParam());
  queue.configure(4, 2);
  end_frames(4);
  expect_late_refusal(2, "removed the layer");
}

TEST_P(FillsAfterFrames, SurviveAConfigureThatKeepsTheirLayer) {
  ColorImage stripes(8, 1, {0, 0, 0, 255});
  for (std::uint32_t x = 0; x < 8; x += 2) stripes.at(x, 0).r = 255;
  const auto image = upload(stripes);
  queue.project(TORCH, {image, 1});
  end_frames(GetParam());
  queue.configure(8, 2);
  end_frames(3 - GetParam());
  EXPECT_EQ(said(1), "written filled");
  EXPECT_EQ(queue.layer_of(TORCH), 1);
  // The old resolution could not hold these stripes.
  EXPECT_NEAR(texels(1).at(6, 7).r, 1, 1e-3);
  EXPECT_NEAR(texels(1).at(7, 7).r, 0, 1e-3);
}

TEST_F(Fills, SurviveAResizeEvenWithTheirImageGoneSinceRasterizing) {
  queue.fill({red, 1, 3});
  end_frames(2);
  red.reset();
  queue.configure(8, 2);
  end_frames(2);
  EXPECT_EQ(said(1), "written filled");
  EXPECT_THAT(texels(1), AllNear(3, 0, 0));
}

TEST_F(Fills, AreRefusedWhenTheArrayIsReplacedUnderTheirCopy) {
  for (const bool on_next_frame : {false, true}) {
    queue.point(TORCH, 0);
    queue.project(TORCH, {red, 1});
    end_frames(2);
    queue.turn();
    if (on_next_frame) queue.begin_frame();
    queue.configure(4, 3);
    end_frames(3);
    EXPECT_EQ(said(1), "refused");
    EXPECT_THAT(queue.status(1).reason, HasSubstr("copy was lost"));
    EXPECT_THAT(texels(1), AllNear(0, 0, 0));
    EXPECT_EQ(queue.layer_of(TORCH), 0);
    EXPECT_THAT(std::exchange(warnings, {}), ElementsAre(HasSubstr("copy was lost")));
  }
}

TEST_F(Fills, KeepTheirArrayWhenALargerOneIsPastTheDevice) {
  array.bake(1, {1, 1, 1});
  EXPECT_THAT([&] { queue.configure(4096, 256); },
              testing::ThrowsMessage<InputError>(HasSubstr("256 layers of 4096 x 4096")));
  EXPECT_EQ(said(1), "none filled");
}

}  // namespace
}  // namespace shadowbench
