#include "soak/tactic_counter.hpp"

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "scene/world.hpp"
#include "soak/episode_file.hpp"
#include "soak/episodes.hpp"

namespace shadowbench::soak {
namespace {

using shadow_cache::Tactic;

TEST(TacticCounter, CountsAFrameOnceAndFollowsEachLightWithAMapByItsId) {
  using enum Tactic;
  WorldState state{.atlas = {.point_rows = 2}};
  state.lights = {{.id = 1, .row = 0}, {.id = 2, .row = 1}, {.id = 3}};
  TacticCounter counter;
  TacticCounts counts;
  counter.count(pass_inputs(state), std::array{rebuild, rebuild, keep}, counts);
  counter.count(pass_inputs(state), std::array{rectangles, whole_faces, keep}, counts);
  state.lights.erase(state.lights.begin());
  counter.count(pass_inputs(state), std::array{whole_faces, keep}, counts);
  EXPECT_EQ(counts.frames, (TacticCounts::ByTactic{{"rebuild", 1}, {"rectangles", 1}, {"whole faces", 2}}));
  EXPECT_THAT(counts.changes, testing::ElementsAre(testing::Pair(
                                  "rebuild", TacticCounts::ByTactic{{"rectangles", 1}, {"whole faces", 1}})));
}

/// Only `rebuild` ends an untracked run without `resume`, and a new crowd takes two tracked frames to be
/// seen.
bool can_follow(std::string_view from, std::string_view to) {
  if (from == "untracked") return to == "resume" || to == "rebuild";
  return from != to && !(from == "resume" && to == "untracked");
}

TEST(DefaultSoak, ReachesEveryTacticAndEveryPossibleChangeBetweenThem) {
  TacticCounts counts;
  for (std::uint32_t number = 1, left = DEFAULT_FRAMES; left > 0; ++number) {
    const RandomEpisode made = random_episode(1, number, DEFAULT_SHAPE);
    const std::uint32_t frames = std::min(made.episode.frames, left);
    left -= frames;
    // The moving crowds under rows must do it alone, which is also much quicker to show.
    if (made.episode.scenes.at(0).find(CAMERA) != nullptr || made.episode.budget != Budget() ||
        made.episode.scenes.at(0).field(ATLAS, "packed") ||
        std::ranges::none_of(made.edits, [](const auto& edit) { return edit.second == "jolt-crowd"; }))
      continue;
    World world(parse_scenario(episode_file(made.episode).text, "episode.json"));
    const auto policy = shadow_cache::make_policy("layered");
    TacticCounter counter;
    for (; world.state().frame < frames; world.advance()) {
      policy->plan(policy_inputs(world.state()));
      counter.count(pass_inputs(world.state()), policy->tactics(), counts);
    }
  }
  for (const std::string_view from : shadow_cache::TACTIC_NAMES) {
    EXPECT_GT(counts.frames[std::string(from)], 50) << from;
    for (const std::string_view to : shadow_cache::TACTIC_NAMES)
      EXPECT_EQ(counts.changes[std::string(from)][std::string(to)] > 0, can_follow(from, to))
          << from << " to " << to;
  }
}

}  // namespace
}  // namespace shadowbench::soak
