// --max-age, as a user runs it on plug-ins that know nothing of it.
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "test_caches/hunt.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

/// The crate's move on frame 4 dirties all six faces, and so does the one on the script's last frame.
constexpr std::string_view TWO_MOVES = R"({
  "frames": 9, "atlas": {"point_size": 16},
  "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
  "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
  "steps": [{"frame": 4, "patch": {"objects": {"crate": {"position": [0, 3, 0]}}}},
            {"frame": 8, "patch": {"objects": {"crate": {"position": [0, 0, -3]}}}}])";

class MaxAge : public testing::Test {
 protected:
  void SetUp() override { folder.write("moves.json", std::string(TWO_MOVES) + "}"); }

  std::string expect(std::vector<std::string> words, const char* cache, int exit_code,
                     const std::string& said) const {
    words.insert(words.end(), {"--cache", test_cache_file(cache), "--recorder", "indirect"});
    const ProgramOutput output = run_on_lavapipe(words, folder);
    EXPECT_EQ(output.exit_code, exit_code) << output.out << output.err;
    EXPECT_THAT(output.out + output.err, testing::HasSubstr(said));
    return output.out;
  }

  const ScratchFolder folder;
};

TEST_F(MaxAge, PassesALateCacheAndGivesItsAges) {
  const JsonDocument result(
      expect({"check", "moves.json", "--max-age", "1", "--json", "-"}, "four-faces-a-frame", 0, ""),
      "result");
  const JsonValue entry = result.root().at("scenarios").items().at(0);
  EXPECT_EQ(entry.at("worst_age").number(), 1);
  EXPECT_EQ(entry.at("mean_age").number(), 1);
  EXPECT_EQ(entry.at("frames").items().size(), 9 + 2);

  folder.write("own.json", std::string(TWO_MOVES) + R"(, "budget": {"max_age": 3}})");
  expect({"check", "own.json"}, "a-frame-late", 0, "worst age 1 of 3 allowed");
  expect({"check", "own.json", "--max-age", "0"}, "a-frame-late", 1, "late by 1 frame.");
}

TEST_F(MaxAge, IsSuggestedOnlyIfTheMapCaughtUp) {
  expect({"check", "moves.json"}, "a-frame-late", 1, "pass --max-age 1");
  folder.write("early.json", R"({"frames": 3, "atlas": {"point_size": 16},
    "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
    "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
    "steps": [{"frame": 1, "patch": {"objects": {"crate": {"position": [0, 3, 0]}}}}]})");
  EXPECT_THAT(expect({"check", "early.json"}, "second-frame", 1, "never repaired"),
              testing::Not(testing::HasSubstr("--max-age")));
}

TEST_F(MaxAge, FindsAnUpdateThatIsLostOnTheLastFrame) {
  const std::string said = expect({"check", "moves.json", "--max-age", "20"}, "drops-the-rest", 1,
                                  "after frame 8's edit to objects.crate.position: never repaired");
  EXPECT_THAT(said, testing::HasSubstr("28-lamp.difference.png"));
}

TEST_F(MaxAge, FailsAWrongTexelAtOnceAndAStarvedOneLater) {
  const std::vector<std::string> busy = {"check", "--meshes", "8",  "--point-lights", "2", "--movers",
                                         "8",     "--size",   "16", "--frames",       "8", "--max-age",
                                         "2"};
  expect(busy, "four-faces-a-frame", 0, "worst age 2 of 2 allowed");
  expect(busy, "blanks-while-waiting", 1, "wrong, as it holds neither");
  expect(busy, "newest-first", 1, "frames, with 2 allowed");
}

TEST_F(MaxAge, HoldsInSoak) {
  expect({"soak", "--frames", "60", "--max-age", "1"}, "a-frame-late", 0,
         "no stale texel past its allowed age");
  expect({"soak", "moves.json", "--frames", "200", "--max-age", "8"}, "drops-the-rest", 1, "never repaired");
}

TEST_F(MaxAge, HoldsInBenchAndGate) {
  expect({"bench", "moves.json", "--max-age", "1"}, "four-faces-a-frame", 0, "worst age");
  expect({"bench", "moves.json", "--max-age", "4"}, "drops-the-rest", 1, "never repaired");
  expect({"bench", "moves.json"}, "a-frame-late", 1, "pass --max-age 1");
  const std::vector<std::string> scene = {"--meshes", "8", "--point-lights", "2",         "--size", "16",
                                          "--frames", "8", "--filter",       "all_moving"};
  std::vector<std::string> save = {"gate",      "--baseline", "base.json", "--save", "--counters-only",
                                   "--max-age", "2"};
  save.insert(save.end(), scene.begin(), scene.end());
  expect(save, "four-faces-a-frame", 0, "Saved");
  expect({"gate", "--baseline", "base.json"}, "four-faces-a-frame", 0, "worst age 2 of 2 allowed");
  expect({"gate", "--baseline", "base.json", "--max-age", "1"}, "four-faces-a-frame", 1, "late by");
}

}  // namespace
}  // namespace shadowbench
