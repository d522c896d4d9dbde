#include "soak/shrink.hpp"

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "scene/world.hpp"
#include "soak/episode_file.hpp"
#include "soak/episodes.hpp"

namespace shadowbench::soak {
namespace {

/// Stands for a fault with a history: it shows when the number of casters falls, if it rose 3 or more frames
/// before.
std::optional<std::uint32_t> fall_after_rise(const std::string& text) {
  const auto scenario = parse_scenario(text, "episode.json");
  World world(scenario);
  std::optional<std::uint32_t> rose_on;
  for (std::uint32_t frame = 1; frame < scenario->frames; ++frame) {
    const std::uint32_t before = pass_inputs(world.state()).instances.count;
    world.advance();
    const std::uint32_t now = pass_inputs(world.state()).instances.count;
    if (now < before && rose_on && frame >= *rose_on + 3) return frame;
    if (now > before && !rose_on) rose_on = frame;
  }
  return std::nullopt;
}

Episode failing_episode(std::uint32_t seed) {
  for (std::uint32_t number = 1;; ++number) {
    Episode episode = random_episode(seed, number, {.frames = 60}).episode;
    if (const auto frame = fall_after_rise(episode_file(episode).text)) {
      episode.end_after(*frame);
      return episode;
    }
  }
}

TEST(Shrink, KeepsOnlyWhatTheFailureNeeds) {
  for (std::uint32_t seed = 1; seed <= 5; ++seed) {
    const Shrunk shrunk = shrink(failing_episode(seed), fall_after_rise, [] { return true; });
    const EpisodeFile file = episode_file(shrunk.episode);
    SCOPED_TRACE(file.text);
    EXPECT_TRUE(shrunk.minimal);
    EXPECT_EQ(fall_after_rise(file.text), 4U);
    EXPECT_EQ(shrunk.episode.frames, 5U);
    EXPECT_EQ(file.steps, 2U);
    EXPECT_LE(shrunk.episode.objects(), 2U);
    for (const char* needless : {"light_", "material", "texture", "positions"})
      EXPECT_THAT(file.text, testing::Not(testing::HasSubstr(needless)));
  }
}

TEST(Shrink, GivesAFailingEpisodeWhenTimeRunsOut) {
  int turns = 0;
  const Shrunk shrunk = shrink(failing_episode(1), fall_after_rise, [&turns] { return ++turns <= 6; });
  EXPECT_FALSE(shrunk.minimal);
  EXPECT_LE(shrunk.trials, 6U);
  EXPECT_EQ(fall_after_rise(episode_file(shrunk.episode).text), shrunk.episode.frames - 1);
}

TEST(Shrink, StartsAMotionWhereTheFailureNeedsIt) {
  const auto passes_x_of_9 = [](const std::string& text) -> std::optional<std::uint32_t> {
    const auto scenario = parse_scenario(text, "episode.json");
    for (World world(scenario); world.state().frame < scenario->frames; world.advance()) {
      const shadow_cache::Instances instances = pass_inputs(world.state()).instances;
      if (instances.count > 0 && instances.models[0][12] > 9) return world.state().frame;
    }
    return std::nullopt;
  };
  Episode episode{.scenes = {{0, {}}}, .frames = 400};
  episode.scenes[0].put({Section::objects, 1},
                        {{"mesh", "box"}, {"motion", Motion{.swing = {10, 0, 0}, .period = 400}}});
  episode.end_after(passes_x_of_9(episode_file(episode).text).value());
  ASSERT_GT(episode.frames, 50U);
  EXPECT_EQ(shrink(episode, passes_x_of_9, [] { return true; }).episode.frames, 1U);
}

}  // namespace
}  // namespace shadowbench::soak
