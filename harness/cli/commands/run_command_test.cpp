// `run`, and `report` on what it leaves.
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"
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
  EXPECT_THAT(workloads, testing::ElementsAre("still", "one_mover", "one_moving_light", "all_moving",
                                              "walking_under_sun"));
  EXPECT_EQ(document.root().at("scenarios").size(), 1);
  EXPECT_THAT(text_of("shards/1/report.html"), testing::HasSubstr("up to commit abc"));

  EXPECT_THAT(text_of("shards/1/scaling.json"), testing::HasSubstr(R"("workload": "movers=2")"));

  const ProgramOutput incomplete = run_shadowbench({"report", "shards"}, folder);
  EXPECT_EQ(incomplete.exit_code, 1);
  EXPECT_THAT(incomplete.out, testing::HasSubstr("shard 2/2 is missing"));

  ASSERT_EQ(run({"--shard", "2/2", "--out", "shards/2"}).exit_code, 0);
  folder.write("past/cut.json", "{\"schema\": 1,");
  const ProgramOutput whole =
      run_shadowbench({"report", "shards", "--history", "past", "--plots", "plots"}, folder);
  EXPECT_EQ(whole.exit_code, 0) << whole.err;
  EXPECT_THAT(whole.out, testing::AllOf(testing::HasSubstr("Passed: 7 of 7"),
                                        testing::HasSubstr("Skipped past/cut.json")));
  EXPECT_THAT(text_of("plots/yard-still-time-by-meshes.svg"), testing::StartsWith("<svg"));
  for (const std::string name :
       {"junit.xml", "summary.md", "timings.csv", "github-benchmark.json", "bencher.json"}) {
    EXPECT_THAT(text_of("out/" + name), testing::HasSubstr("still")) << name;
  }
}

TEST_F(RunCommand, TimesALevelThatIsGivenAloneAndEndsInAdvice) {
  const ProgramOutput output =
      run_on_lavapipe({"run", (source_folder() / "scenes/blender/level.glb").string(), "--size", "16",
                       "--frames", "6", "--no-stir", "--cache", "none,precise", "--json", "all.json"},
                      folder);
  ASSERT_EQ(output.exit_code, 0) << output.err;
  const JsonDocument document = JsonDocument::read(folder / "all.json");
  const JsonValue root = document.root();
  EXPECT_EQ(root.at("results").items().back().at("workload").text(), "level");
  const std::vector<JsonValue> swept = root.at("scaling").items().at(0).at("results").items();
  EXPECT_EQ(swept.at(1).at("faces").number(), 0);
  EXPECT_GT(swept.at(3).at("faces").number(), 0);
  std::string sentences;
  for (const JsonValue& sentence : root.at("advice").at("sentences").items())
    sentences += sentence.text() + "\n";
  EXPECT_THAT(sentences,
              testing::AllOf(testing::HasSubstr("not a GPU's"), testing::HasSubstr("never wrong here")));
  EXPECT_THAT(text_of("out/advice.json"), testing::HasSubstr(R"("name": "Door")"));
  EXPECT_THAT(output.out, testing::HasSubstr(sentences + "Passed"));
  EXPECT_THAT(text_of("out/report.html"),
              testing::AllOf(testing::HasSubstr("<img class=\"scene\""), testing::HasSubstr(" UTC</dd>")));
  EXPECT_THAT(run_shadowbench({"report"}, folder).out, testing::HasSubstr(sentences));
}

TEST_F(RunCommand, TimesAStillLevelWithAMoverTooAndAGeneratedSceneIfFlagsDescribeOne) {
  folder.write("leaf.gltf",
               R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "buffers": [{"byteLength": 36,
    "uri": "data:application/octet-stream;base64,AAAAAAAAAEAAAAAAAACAPwAAAEAAAAAAAAAAAAAAAEAAAIA/"}]})");
  folder.write(
      "still.json",
      R"({"import": {"file": "leaf.gltf"}, "atlas": {"point_size": 16}, "camera": {"position": [0, 5, 9], "target": [0, 0, 0], "size": [16, 9]}, "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]},
    "rock": {"mesh": "box", "position": [-3, 0, 0]}}, "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}}})");
  const auto timed = [this](std::vector<std::string> words) {
    words.insert(words.begin(), {"run", "--size", "16", "--frames", "2", "--cache", "precise", "--recorder",
                                 "indirect", "--json", "-"});
    const JsonDocument document(run_on_lavapipe(words, folder).out, "standard output");
    return document.root().at("scene").at("name").text() + " " +
           document.root().at("advice").at("workload").text();
  };
  EXPECT_EQ(timed({"still.json"}), "still one_mover");
  const ProgramOutput faulty = run_on_lavapipe(
      {"run", "still.json", "--size", "16", "--frames", "2", "--cache", "none,precise", "--blind", "models"},
      folder);
  EXPECT_EQ(faulty.exit_code, 1) << faulty.err;
  EXPECT_THAT(faulty.out, testing::HasSubstr("Use no cache: every cache that was tried failed."));
  EXPECT_EQ(timed({"still.json", "--meshes", "2"}), "yard one_mover");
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

TEST_F(RunCommand, ARunThatBreaksOffLeavesNoEarlierPassStanding) {
  ASSERT_EQ(run({"--json", "all.json"}).exit_code, 0);
  const std::string earlier = text_of("out/check.json");
  EXPECT_EQ(run({"--json=all.json", "--misspelt"}).exit_code, 2);
  for (const char* name : {"report.html", "junit.xml", "summary.md"})
    EXPECT_FALSE(exists(folder / "out" / name)) << name;
  EXPECT_EQ(text_of("out/check.json"), earlier);
  for (const std::string input : {"out", "out/check.json", "all.json"}) {
    const ProgramOutput output = run_shadowbench({"report", input}, folder);
    EXPECT_EQ(output.exit_code, 1) << input;
    EXPECT_THAT(output.out,
                testing::HasSubstr(".json: the last command that was to write it did not finish"));
  }

  ASSERT_EQ(run({"--json", "all.json"}).exit_code, 0);
  EXPECT_EQ(run_shadowbench({"report", "out", "all.json", "--json", "out/report.json"}, folder).exit_code, 0);
  folder.write("out/soak.json", "{");
  EXPECT_EQ(run_shadowbench({"report"}, folder).exit_code, 2);
  EXPECT_FALSE(exists(folder / "out/junit.xml"));
  EXPECT_THAT(run_shadowbench({"report", "--json", "out/check.json"}, folder).err,
              testing::HasSubstr("out/check.json is an input"));
}

TEST_F(RunCommand, EveryCommandThatFindsNoDeviceOrIsKilledMarksItsResult) {
  const std::string passed = R"({"schema": 1, "passed": true, "episodes": 1})";
  const auto expect_unfinished = [this](const std::string& file) {
    const ProgramOutput output = run_shadowbench({"report", file}, folder);
    EXPECT_EQ(output.exit_code, 1) << file;
    EXPECT_THAT(output.out, testing::HasSubstr(file + ": the last command"));
  };
  for (const std::string command : {"bench", "check", "selftest", "soak"}) {
    const std::string file = "out/" + command + ".json";
    folder.write(file, passed);
    std::vector<std::string> words = {command, "--out", "out"};
    if (command == "check" || command == "selftest") words.emplace_back("scenes");
    if (command == "soak") words.insert(words.end(), {"--json", file});
    EXPECT_EQ(run_shadowbench(words, folder, "VK_DRIVER_FILES=absent.json").exit_code, 3) << command;
    expect_unfinished(file);
  }
  folder.write("killed.json", passed);
  run_shell(shell_word((build_folder() / "shadowbench").string()) +
                " soak --seconds 60 --json killed.json & until [ -e killed.json.unfinished ] || ! kill -0 $!;"
                " do sleep 0.01; done; kill -9 $!; wait",
            folder.path());
  expect_unfinished("killed.json");
}

TEST_F(RunCommand, ShardsOfRunAndCheckJoinOnlyIfTheyWereMadeAlike) {
  ASSERT_EQ(run({"--shard", "1/2", "--out", "shards/1"}).exit_code, 0);
  const auto with_second = [this](std::vector<std::string> words) {
    words.insert(words.begin(),
                 {"check", "scenes", "--cache", "precise", "--shard", "2/2", "--out", "shards/2"});
    EXPECT_EQ(run_on_lavapipe(words, folder).exit_code, 0);
    return run_shadowbench({"report", "shards"}, folder);
  };
  EXPECT_EQ(with_second({}).exit_code, 0);
  EXPECT_THAT(with_second({"--size", "8"}).out, testing::HasSubstr("--size 8"));
  folder.write("scenes/third.json", text_of("scenes/first.json"));
  const ProgramOutput other = with_second({});
  EXPECT_EQ(other.exit_code, 1);
  EXPECT_THAT(other.out, testing::HasSubstr("differ in scenarios or --filter"));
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
