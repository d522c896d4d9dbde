// `run`, and `report` on what it leaves.
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

class RunCommand : public testing::Test {
 protected:
  RunCommand() {
    for (const std::string name : {"first", "second"}) {
      folder.write("scenes/" + name + ".json", R"({"atlas": {"point_size": 16},
        "objects": {"<b>crate": {"mesh": "box", "position": [3, 0, 0]}},
        "lights": {"<i>lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
        "steps": [{"frame": 1, "patch": {"objects": {"<b>crate": {"position": [0, 0, 3]}}}}]})");
    }
  }
  ProgramOutput run(std::vector<std::string> words) const {
    words.insert(words.begin(), {"run", "scenes", "--meshes", "4", "--point-lights", "1", "--size", "16",
                                 "--frames", "3", "--cache", "precise", "--recorder", "indirect"});
    return run_on_lavapipe(words, folder);
  }
  std::string text_of(const std::string& name) const { return read_file(folder / name, 1U << 24U); }

  const ScratchFolder folder;
};

TEST_F(RunCommand, ShardsAndHistoryComeTogetherInAReport) {
  const ProgramOutput first =
      run({"--shard", "1/2", "--out", "shards/1", "--history", "past", "--commit", "abc", "--json", "-"});
  ASSERT_EQ(first.exit_code, 0) << first.err;
  const JsonDocument document(first.out, "standard output");
  std::vector<std::string> workloads;
  for (const JsonValue& row : document.root().at("results").items())
    workloads.push_back(row.at("workload").text());
  EXPECT_THAT(workloads, testing::ElementsAre("still", "one_mover", "one_moving_light", "all_moving"));
  EXPECT_EQ(document.root().at("scenarios").size(), 1);
  EXPECT_THAT(text_of("shards/1/report.html"), testing::HasSubstr("up to commit abc"));

  const ProgramOutput incomplete = run_shadowbench({"report", "shards"}, folder);
  EXPECT_EQ(incomplete.exit_code, 1);
  EXPECT_THAT(incomplete.out, testing::HasSubstr("shard 2/2 is missing"));

  ASSERT_EQ(run({"--shard", "2/2", "--out", "shards/2"}).exit_code, 0);
  folder.write("past/cut.json", "{\"schema\": 1,");
  const ProgramOutput whole =
      run_shadowbench({"report", "shards", "--history", "past", "--plots", "plots"}, folder);
  EXPECT_EQ(whole.exit_code, 0) << whole.err;
  EXPECT_THAT(whole.out, testing::AllOf(testing::HasSubstr("Passed: 6 of 6"),
                                        testing::HasSubstr("Skipped past/cut.json")));
  EXPECT_THAT(text_of("plots/yard-still-time-by-meshes.svg"), testing::StartsWith("<svg"));
  for (const std::string name :
       {"junit.xml", "summary.md", "timings.csv", "github-benchmark.json", "bencher.json"}) {
    EXPECT_THAT(text_of("out/" + name), testing::HasSubstr("still")) << name;
  }
}

TEST_F(RunCommand, AStaleShadowFailsAndIsPicturedInThePage) {
  const ProgramOutput output = run({"--blind", "models", "--shard", "2/2"});
  EXPECT_EQ(output.exit_code, 1) << output.err;
  EXPECT_THAT(
      text_of("out/report.html"),
      testing::AllOf(testing::HasSubstr("<h1>Failed: 1 of 1"), testing::HasSubstr("data:image/png"),
                     testing::HasSubstr("check scenes/second.json --cache precise"),
                     testing::HasSubstr("&lt;i&gt;lamp"), testing::Not(testing::HasSubstr("<i>lamp"))));
}

TEST_F(RunCommand, BadInputIsRefusedBeforeAnyWork) {
  folder.write("file", "");
  EXPECT_THAT(run({"--history", "file"}).err, testing::HasSubstr("file: cannot make the folder"));
  EXPECT_THAT(run({"--commit", "abc"}).err, testing::HasSubstr("--commit needs --history"));
  folder.write("scenes/third.json", "{");
  const ProgramOutput output = run({});
  EXPECT_EQ(output.exit_code, 2);
  EXPECT_THAT(output.err, testing::HasSubstr("third.json"));
  EXPECT_FALSE(exists(folder / "out/bench.json"));
}

}  // namespace
}  // namespace shadowbench
