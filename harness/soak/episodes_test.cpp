#include "soak/episodes.hpp"

#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "scene/world.hpp"
#include "soak/edits.hpp"
#include "soak/episode_file.hpp"

namespace shadowbench::soak {
namespace {

std::string text_of(std::uint32_t seed, std::uint32_t number) {
  return episode_file(random_episode(seed, number, {.frames = 20}).episode).text;
}

std::size_t casting_instances(const Draft& scene) {
  std::size_t count = 0;
  for (const Section section : {Section::objects, Section::blocks}) {
    for (const Key key : scene.keys(section)) {
      if (!scene.field_or(key, "visible", true) || !scene.field_or(key, "casts", true)) continue;
      count += scene.field_or(key, "instances", Placements(1)).size();
    }
  }
  return count;
}

TEST(RandomEpisode, DependsOnItsSeedAndNumberAlone) {
  EXPECT_EQ(text_of(3, 4), text_of(3, 4));
  EXPECT_NE(text_of(3, 4), text_of(3, 5));
  EXPECT_NE(text_of(3, 4), text_of(4, 4));
}

TEST(RandomEpisode, MakesEveryKindOfEditAndItsFilePlaysAsItsScenes) {
  std::set<std::string_view> unmade;
  for (const EditKind& kind : edit_kinds()) ASSERT_TRUE(unmade.insert(kind.name).second) << kind.name;

  for (std::uint32_t number = 1; number <= 120; ++number) {
    const RandomEpisode made = random_episode(1, number, {.largest_face = 9});
    for (const auto& [frame, kind] : made.edits) unmade.erase(kind);

    World world(parse_scenario(episode_file(made.episode).text, "episode.json"));
    for (const auto& [frame, scene] : made.episode.scenes) {
      while (world.state().frame < frame) world.advance();
      const shadow_cache::FrameInputs played = pass_inputs(world.state());
      ASSERT_EQ(played.instances.count, casting_instances(scene))
          << "episode " << number << ", frame " << frame;
      ASSERT_EQ(played.lights.count, scene.keys(Section::lights).size());
      ASSERT_EQ(played.atlas.point_size, scene.field_or(ATLAS, "point_size", 0U));
      ASSERT_LE(std::max(played.atlas.point_size, played.atlas.spot_size), 9U);
    }
  }
  EXPECT_THAT(unmade, testing::IsEmpty());
}

TEST(RandomEpisode, TheDefaultSoakHasTwentyThousandFramesOfRows) {
  std::uint32_t round = 0;
  for (const ThemeGroup& group : THEME_GROUPS) round += group.turns;
  std::uint32_t all_frames = 0;
  for (std::uint32_t number = 1, row_frames = 0; row_frames < 20'000; ++number) {
    const std::uint32_t frames = random_episode(1, number, DEFAULT_SHAPE).episode.frames;
    all_frames += frames;
    row_frames += (number - 1) % round < THEME_GROUPS[0].turns ? frames : 0;
  }
  EXPECT_LE(all_frames, DEFAULT_FRAMES);
}

TEST(RandomEpisode, HasThemesThatNameOnlyRealKindsOfEdit) {
  const std::vector<std::string_view> names = playable_kinds({});
  EXPECT_EQ(names.size(), edit_kinds().size());
  for (const std::string_view name : names)
    EXPECT_EQ(std::ranges::count(edit_kinds(), name, &EditKind::name), 1) << name;
}

TEST(RandomEpisode, OfAGroupIsTheSameWhicheverOthersArePlayed) {
  std::uint32_t round = 0;
  for (const ThemeGroup& group : THEME_GROUPS) round += group.turns;
  const auto alone = [](std::uint32_t number, unsigned groups) {
    return episode_file(random_episode(3, number, {.frames = 20, .groups = groups}).episode).text;
  };
  EXPECT_EQ(alone(2, 0b1), text_of(3, 2));
  EXPECT_EQ(alone(19, 0b1), text_of(3, round + 1));
  EXPECT_EQ(alone(1, 0b100), text_of(3, 21));
  EXPECT_THAT(alone(1, 0b100), testing::HasSubstr("directional"));
}

TEST(EpisodeFile, WritesEachStepAsThePatchFromTheSceneBefore) {
  constexpr Key CRATE{Section::objects, 1};
  constexpr Key LEAF{Section::materials, 2};
  Draft scene;
  scene.put(LEAF, {});
  scene.put(CRATE, {{"mesh", "box"}, {"material", LEAF}, {"position", glm::vec3(0.1F, 2, -3e-7F)}});
  Episode episode{.scenes = {{0, scene}, {1, scene}}, .frames = 4};
  scene.remove(LEAF);
  scene.set(TOP, "max_objects", 0U);
  scene.set(TOP, ATLAS_LOSSES, 1U);
  episode.scenes[3] = scene;

  const EpisodeFile file = episode_file(episode);
  EXPECT_EQ(file.steps, 1U);
  EXPECT_EQ(file.text, R"({
  "version": 1,
  "frames": 4,
  "materials": {
    "material_2": {}
  },
  "objects": {
    "object_1": {"material": "material_2", "mesh": "box", "position": [0.1, 2, -3e-07]}
  },
  "lights": {},
  "steps": [
    {"frame": 3, "patch": {"max_objects": 0, "materials": {"material_2": null}, "objects": {"object_1": {"material": null}}}, "lose_atlas": true}
  ]
}
)");
}

}  // namespace
}  // namespace shadowbench::soak
