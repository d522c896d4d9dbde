#include "soak/soak.hpp"

#include <algorithm>
#include <utility>

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "soak/memory_log.hpp"
#include "testing/folders.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench::soak {
namespace {

using testing::HasSubstr;

class SoakTest : public testing::Test {
 protected:
  SoakResult play(std::vector<PolicySource> policies, std::uint64_t frames) {
    options.check.policies = std::move(policies);
    options.frames = frames;
    return run_soak(test_graphics(), options);
  }

  ScratchFolder folder;
  SoakOptions options{.check = {.out = folder.path()}, .shape = {.largest_face = 24, .frames = 60}};
};

/// `precise`, but it throws an Error whenever `breaks` says so.
template <class Error>
PolicySource breaking_policy(const std::function<bool(const shadow_cache::FrameInputs&)>& breaks) {
  struct Breaking : shadow_cache::Policy {
    const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
      if (condition(frame)) throw Error("it broke");
      return inner->plan(frame);
    }
    std::function<bool(const shadow_cache::FrameInputs&)> condition;
    PolicyPointer inner = shadow_cache::make_policy("precise");
  };
  return {"breaking", [breaks] {
            auto policy = std::make_unique<Breaking>();
            policy->condition = breaks;
            return policy;
          }};
}

TEST_F(SoakTest, BuiltInPoliciesSurviveAndAreMadeToWork) {
  const SoakResult result = play({built_in_policy("none"), built_in_policy("scene"),
                                  built_in_policy("precise"), built_in_policy("layered")},
                                 290);
  ASSERT_FALSE(result.failure) << result.failure->detail.message;
  EXPECT_EQ(result.frames, 290U);
  EXPECT_EQ(result.episodes, 5U);
  EXPECT_EQ(result.entries[0].texels_redrawn, result.texels);
  EXPECT_LT(result.entries[1].texels_redrawn, result.texels);
  EXPECT_LT(result.entries[2].texels_redrawn, result.entries[1].texels_redrawn);
  EXPECT_GT(result.entries[2].partial_redraws, 0U);
  EXPECT_GT(result.entries[2].policy_bytes, 0U);
  EXPECT_GT(result.entries[3].restores, 0U);
  EXPECT_THAT(result.entries[1].tactics.frames, testing::IsEmpty());
  EXPECT_EQ(result.entries[2].tactics.frames.size(), shadow_cache::TACTIC_NAMES.size());
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(SoakTest, FindsAPlantedFaultAndShrinksIt) {
  for (const std::string_view name : {"models", "short-rectangle", "static-layer"}) {
    SCOPED_TRACE(name);
    options.check.fault = &*std::ranges::find(planted_faults(), name, &PlantedFault::name);
    const SoakResult result = play({built_in_policy(std::string(options.check.fault->policy))}, 2000);
    ASSERT_TRUE(result.failure);
    EXPECT_TRUE(result.failure->confirmed);
    EXPECT_TRUE(result.failure->minimal);
    EXPECT_GT(result.entries[0].policy_bytes, 0U);
    EXPECT_EQ(result.failure->detail.kind, "stale");
    EXPECT_LE(result.failure->shrunk.objects, 3U);
    EXPECT_LE(result.failure->shrunk.steps, 3U);
  }
}

TEST_F(SoakTest, FindsAndShrinksAFaultInEachOtherGroupOfThemes) {
  std::size_t group = 0;
  for (const std::string_view name : {"unwanted-dirt", "sun-corner", "tile-place", "budget-starves"}) {
    SCOPED_TRACE(name);
    options.shape.groups.reset().set(++group);
    options.check.fault = &*std::ranges::find(planted_faults(), name, &PlantedFault::name);
    const SoakResult result = play({built_in_policy("precise")}, 1000);
    ASSERT_TRUE(result.failure);
    EXPECT_TRUE(result.failure->confirmed);
    EXPECT_LE(result.failure->shrunk.objects, 3U);
    EXPECT_LE(result.failure->shrunk.steps, 3U);
  }
}

TEST_F(SoakTest, BuiltInPoliciesSurviveCamerasSunsTilesAndBudgets) {
  options.shape = {.largest_face = 24, .frames = 30, .groups = ~1ULL};
  const SoakResult result =
      play({built_in_policy("scene"), built_in_policy("precise"), built_in_policy("layered")}, 360);
  ASSERT_FALSE(result.failure) << result.failure->detail.message;
  EXPECT_GT(result.edits.at("scroll-and-move"), 0U);
  EXPECT_GT(result.edits.at("light-size"), 0U);
  EXPECT_TRUE(result.entries[1].ages);
}

TEST_F(SoakTest, ShrinksACaseThatBreaksAPolicy) {
  const auto on_two_casters = [](const shadow_cache::FrameInputs& frame) {
    return frame.instances.count >= 2;
  };
  const SoakResult result =
      play({built_in_policy("scene"), breaking_policy<PolicyError>(on_two_casters)}, 500);
  ASSERT_TRUE(result.failure);
  EXPECT_EQ(result.failure->cache, "breaking");
  EXPECT_EQ(result.failure->detail.kind, "policy");
  EXPECT_THAT(result.failure->detail.message, HasSubstr("it broke"));
  EXPECT_EQ(result.failure->shrunk.objects, 2U);
  EXPECT_EQ(result.failure->shrunk.frames, 1U);
}

TEST_F(SoakTest, AFailureThatDoesNotRepeatStillFails) {
  int calls = 0;
  options.shrink_seconds = 0;
  const SoakResult result =
      play({breaking_policy<PolicyError>([&calls](const auto&) { return ++calls == 3; })}, 500);
  ASSERT_TRUE(result.failure);
  EXPECT_FALSE(result.failure->confirmed);
  EXPECT_FALSE(result.failure->minimal);
  EXPECT_EQ(result.failure->detail.message, "episode 1 of seed 1: frame 2, breaking failed: it broke");
}

TEST_F(SoakTest, SavesTheEpisodeWhenTheDeviceFails) {
  EXPECT_THAT([&] { play({breaking_policy<DeviceError>([](const auto&) { return true; })}, 10); },
              testing::ThrowsMessage<DeviceError>(HasSubstr("soak-1-1.json")));
  EXPECT_TRUE(exists(folder / "soak-1-1.json"));
}

TEST_F(SoakTest, EndsAtTheTimeLimitAfterAtLeastOneFrame) {
  options.seconds = 1e-9;
  EXPECT_EQ(play({built_in_policy("scene")}, 1000).frames, 1U);
}

TEST(MemoryLog, KeepsFewEvenlySpacedSamplesAndSeesGrowth) {
  constexpr std::size_t LEAK = 32 << 20;
  MemoryLog log;
  std::string leaked;
  for (std::uint64_t frames = 1; frames <= 100'001; ++frames) {
    if (frames == 50'000) leaked.assign(LEAK, 'x');
    log.note(frames, 0);
  }
  const std::vector<SoakSample> samples = log.finish(100'001, 0);
  EXPECT_GE(samples.size(), MemoryLog::MOST_SAMPLES / 2);
  EXPECT_LE(samples.size(), MemoryLog::MOST_SAMPLES);
  for (std::size_t i = 0; i + 1 < samples.size(); ++i)
    EXPECT_EQ(samples[i].frames, (i + 1) * samples[0].frames);
  EXPECT_EQ(samples.back().frames, 100'001U);
  EXPECT_GT(samples.back().resident_bytes, samples.front().resident_bytes + leaked.size() / 2);
}

}  // namespace
}  // namespace shadowbench::soak
