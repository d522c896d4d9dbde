#include <gmock/gmock.h>

#include "check/selection.hpp"
#include "test_caches/hunt.hpp"
#include "testing/program.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::filesystem::path> shipped_files() {
  return scenario_files(std::array{source_folder() / "scenes"});
}

bool expect_right_caches_to_pass(const std::shared_ptr<const Scenario>& scenario) {
  static auto* comparer = new AtlasComparer(test_graphics());
  std::vector<Contender> contenders;
  for (const test_caches::NamedCache& cache : test_caches::right_caches())
    contenders.push_back({test_cache_policy(cache.name)});
  Twin twin(test_graphics(), *comparer, scenario, contenders);
  for (std::uint32_t frame = 0; frame < scenario->frames; ++frame) {
    twin.step();
    for (std::size_t contender = 0; contender < contenders.size(); ++contender) {
      if (twin.playing(contender) && twin.turn(contender).stale.empty()) continue;
      ADD_FAILURE() << contenders[contender].policy.name << " fails " << scenario->name << " on frame "
                    << frame;
      return false;
    }
  }
  return true;
}

TEST(RightCaches, PassTheShippedScenarios) {
  for (const std::filesystem::path& file : shipped_files()) expect_right_caches_to_pass(load_scenario(file));
}

TEST(RightCaches, PassTheStartOfTheSoak) {
  for_each_episode(soak::DEFAULT_SHAPE, 1200, expect_right_caches_to_pass);
  for_each_episode({.largest_face = 32, .frames = 25, .groups = ~1ULL}, 300, expect_right_caches_to_pass);
}

TEST(WrongCaches, AllFailTheShippedScenarios) {
  Hunt hunt(test_graphics());
  for (const std::filesystem::path& file : shipped_files()) {
    // An atlas of that size for each cache would take gigabytes.
    if (file.stem() != "far-narrow-spot") hunt.play(load_scenario(file));
  }
  EXPECT_THAT(hunt.survivors(), IsEmpty());
  EXPECT_EQ(hunt.caught.size(), test_caches::wrong_caches().size());
}

TEST(WrongCaches, AllFailTheDefaultSoak) {
  Hunt hunt(test_graphics());
  for_each_episode(soak::DEFAULT_SHAPE, soak::DEFAULT_FRAMES,
                   [&hunt](const auto& episode) { return hunt.play(episode); });
  EXPECT_THAT(hunt.survivors(), IsEmpty());
  EXPECT_EQ(hunt.caught.size(), test_caches::wrong_caches().size());
}

TEST(WrongCaches, FailTheCommandsAsAUserRunsThem) {
  const ScratchFolder folder;
  const auto check = [&folder](const char* cache) {
    return run_on_lavapipe(
        {"check", (source_folder() / "scenes/atlas-lost.json").string(), "--cache", test_cache_file(cache)},
        folder);
  };
  EXPECT_EQ(check("right-hash").exit_code, 0);
  const ProgramOutput checked = check("ignores-generation");
  EXPECT_EQ(checked.exit_code, 1);
  EXPECT_THAT(checked.out, HasSubstr("is first stale"));

  const ProgramOutput soaked =
      run_on_lavapipe({"soak", "--cache", test_cache_file("ignores-generation")}, folder);
  EXPECT_EQ(soaked.exit_code, 1);
  EXPECT_THAT(soaked.out, HasSubstr("1 step, 2 frames) in"));
  EXPECT_THAT(soaked.out, HasSubstr("edit to the atlas (lost)"));
}

}  // namespace
}  // namespace shadowbench
