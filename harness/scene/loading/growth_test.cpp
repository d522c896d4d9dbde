// Long scenarios. A patch costs what it changes, so the builder keeps counts and lists where it could search.
#include "scene/load.hpp"
#include "scene/test_scenes.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// `count` copies of a text between commas, with # as each one's number from 1, and @ as the number before.
std::string numbered(int count, const std::string& pattern) {
  std::string list;
  for (int index = 0; index < count; ++index) {
    if (index > 0) list += ',';
    for (const char letter : pattern)
      list += letter == '#' || letter == '@' ? std::to_string(index + (letter == '#' ? 1 : 0))
                                             : std::string(1, letter);
  }
  return list;
}

std::string numbered_steps(int count, const std::string& patch) {
  return R"("steps": [)" + numbered(count, R"({"frame": #, "patch": )" + patch + "}") + "]";
}

// Work that grows with the square of the steps would outlast the test's time limit.
TEST(Growth, PlaysAQuarterOfAMillionStepsThatEachReplaceAnObject) {
  const auto scenario =
      scenario_of(with_lamp(R"("objects": {"o0": {"mesh": "box"}},)" +
                            numbered_steps(250'000, R"({"objects": {"o@": null, "o#": {"mesh": "box"}}})")));
  EXPECT_EQ(scenario->steps.size(), 250'000);
  EXPECT_THAT(state_at(scenario, 250'000).casters.ids, ElementsAre(250'000));
}

TEST(Growth, AnAssetCanBeRemovedOnceItsLastUserHasLeftIt) {
  const auto scene_with = [](const std::string& last_object) {
    return with_lamp(
        R"("textures": {)" + numbered(101, R"("t@": {"pattern": "checker", "size": [2, 2]})") +
        R"(}, "materials": {)" + numbered(101, R"("m@": {"albedo_tex": "t@"})") +
        R"(}, "objects": {"a": {"mesh": "box", "material": "m0"}, "b": )" + last_object + "}," +
        numbered_steps(
            100,
            R"({"objects": {"a": {"material": "m#"}}, "materials": {"m@": null}, "textures": {"t@": null}})"));
  };
  EXPECT_EQ(scenario_of(scene_with(R"({"mesh": "box", "material": "m100"})"))->steps.size(), 100);
  EXPECT_THAT(
      refusal_of([&] { scenario_of(scene_with(R"({"mesh": "box", "material": "m70"})")); }),
      HasSubstr(R"(steps[70].patch: the material "m70" is removed, but the object "b" still names it)"));
}

}  // namespace
}  // namespace shadowbench
