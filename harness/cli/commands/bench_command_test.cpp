#include <gmock/gmock.h>

#include "io/json_reader.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

ProgramOutput bench_small_yard(std::vector<std::string> words) {
  words.insert(words.begin(),
               {"bench", "--meshes", "12", "--point-lights", "1", "--size", "32", "--frames", "6"});
  return run_on_lavapipe(words, {});
}

TEST(BenchCommand, TimesWhatIsListedAndKeepsStandardOutputForJson) {
  const ProgramOutput output =
      bench_small_yard({"--cache", "none,precise", "--recorder", "direct", "--json", "-"});
  ASSERT_EQ(output.exit_code, 0) << output.err;
  EXPECT_THAT(output.err, testing::HasSubstr("speed-up"));
  const JsonDocument document(output.out, "standard output");
  const JsonValue result = document.root();
  EXPECT_TRUE(result.at("validation").boolean());
  EXPECT_THAT(result.at("device").at("name").text(), testing::HasSubstr("llvmpipe"));
  EXPECT_GT(result.at("floor_us").number(), 0);
  const std::vector<JsonValue> rows = result.at("results").items();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].at("workload").text(), "still");
  EXPECT_EQ(rows[0].at("draws").number(), 12 * 6);
  EXPECT_GT(rows[0].at("gpu_us").at("median").number(), 0);
  const JsonValue cpu = rows[0].at("cpu_us");
  EXPECT_LE(cpu.at("low").number(), cpu.at("median").number());
  EXPECT_GE(cpu.at("high").number(), cpu.at("median").number());
  EXPECT_EQ(rows[1].at("cache").text(), "precise");
  EXPECT_EQ(rows[1].at("draws").number(), 0);
  EXPECT_GT(rows[1].at("policy_bytes").number(), 0);
}

TEST(BenchCommand, TimesChurnAndDeformingInStructsAndTheirFaultsShow) {
  const auto bench = [](std::vector<std::string> words) {
    words.insert(words.end(),
                 {"--churn", "2", "--deforming", "3", "--stride", "96", "--cache", "precise,layered"});
    return bench_small_yard(words);
  };
  const ProgramOutput output = bench({"--json", "-"});
  ASSERT_EQ(output.exit_code, 0) << output.err;
  const JsonDocument document(output.out, "standard output");
  EXPECT_EQ(document.root().at("scene").at("stride").number(), 96);
  EXPECT_EQ(document.root().at("results").items().at(0).at("workload").text(), "2_churning_3_deforming");
  for (const char* fault : {"additions", "removals", "vertices"})
    EXPECT_EQ(bench({"--blind", fault}).exit_code, 1) << fault;
}

TEST(BenchCommand, APlantedFaultFailsTheAtlasComparison) {
  const ProgramOutput output =
      bench_small_yard({"--movers", "12", "--cache", "precise", "--blind", "models"});
  EXPECT_EQ(output.exit_code, 1) << output.err;
  EXPECT_THAT(output.out, testing::HasSubstr("FAILED: all_moving/precise/indirect: it ended with"));
  const std::string label = "reproduce  ";
  const ProgramOutput again =
      run_shell(output.out.substr(output.out.rfind(label) + label.size()), build_folder());
  EXPECT_EQ(again.exit_code, 1) << again.err;
  EXPECT_THAT(again.out, testing::HasSubstr("FAILED: all_moving/precise/indirect"));
}

TEST(BenchCommand, SweepsAnySceneFlag) {
  const ScratchFolder folder;
  const ProgramOutput output = run_on_lavapipe(
      {"bench", "--sweep", "Meshes= 4,8,4", "--movers", "1", "--point-lights", "1", "--size", "16",
       "--frames", "2", "--cache", "none,precise", "--recorder", "direct", "--out", "out"},
      folder);
  ASSERT_EQ(output.exit_code, 0) << output.err;
  EXPECT_THAT(output.out, testing::HasSubstr("With direct, precise "));
  const JsonDocument document = JsonDocument::read(folder / "out/bench.json");
  const std::vector<JsonValue> rows = document.root().at("results").items();
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[2].at("workload").text(), "one_mover_meshes=8");
  EXPECT_EQ(rows[2].at("value").number(), 8);
  EXPECT_EQ(rows[0].at("draws").number(), 4 * 6);
  EXPECT_EQ(rows[2].at("draws").number(), 8 * 6);
  ASSERT_EQ(run_shadowbench({"report", "--plots", "plots"}, folder).exit_code, 0);
  for (const std::string plot : {"direct-cpu", "direct-gpu", "one_mover-time"})
    EXPECT_TRUE(exists(folder / ("plots/yard-" + plot + "-by-meshes.svg"))) << plot;
}

TEST(BenchCommand, AStaleCaseOfASweepNamesItsValue) {
  const ProgramOutput output =
      bench_small_yard({"--sweep", "seed=7", "--movers", "12", "--cache", "none,precise", "--recorder",
                        "indirect", "--blind", "models"});
  EXPECT_EQ(output.exit_code, 1) << output.err;
  EXPECT_THAT(output.out, testing::AllOf(testing::HasSubstr("Its atlas was stale at seed 7"),
                                         testing::ContainsRegex("reproduce [^\n]* --seed 7\n")));
}

TEST(BenchCommand, MovesAndSweepsWhatALevelsLightsSee) {
  const auto bench = [](std::vector<std::string> words) {
    words.insert(words.begin(),
                 {"bench", (source_folder() / "scenes/blender/level.glb").string(), "--frames", "2",
                  "--cache", "precise", "--recorder", "indirect", "--no-view", "--json", "-"});
    return run_on_lavapipe(words, {});
  };
  const JsonDocument sizes(bench({"--sweep", "size=8,16", "--moving-lights", "1"}).out, "standard output");
  const std::vector<JsonValue> rows = sizes.root().at("results").items();
  EXPECT_EQ(rows.at(1).at("workload").text(), "one_moving_light_size=16");
  EXPECT_GT(rows[0].at("texels").number(), 0);
  EXPECT_EQ(rows[1].at("texels").number(), 4 * rows[0].at("texels").number());

  const ProgramOutput stale = bench({"--size", "32", "--sweep", "movers=0,30", "--blind", "models"});
  EXPECT_EQ(stale.exit_code, 1) << stale.err;
  EXPECT_THAT(stale.err,
              testing::AllOf(testing::HasSubstr("level.glb --movers 30 --moving-lights 0 --cache precise"),
                             testing::Not(testing::HasSubstr("FAILED: movers=0"))));
  EXPECT_THAT(bench({"--movers", "999"}).err, testing::HasSubstr("999 is more than the number of casters"));
}

TEST(BenchCommand, RefusesABadSweepBeforeAnyWork) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> refusals = {
      {{"movers"}, "expected KEY=LIST"},
      {{"movres=1"}, "movers"},
      {{"frames=1,2"}, "unknown value"},
      {{"movers= ,"}, "the list is empty"},
      {{"movers=1,x"}, "at movers=x"},
      {{"movers=1,-2"}, "out of range"},
      {{"movers=1,201"}, "at movers=201"},
      {{"meshes=1,000"}, "without commas"},
      {{"preset=yard,moon"}, "at preset=moon"},
      {{"point_lights=1,2", "--point-lights", "3"}, "sets --point-lights itself"},
      {{"movers=1", "--sweep", "size=8"}, "given twice"},
      {{"meshes=8,16", "scene.json"}, "cannot go with scene.json"}};
  for (auto [words, cause] : refusals) {
    words.insert(words.begin(), {"bench", "--sweep"});
    const ProgramOutput output = run_shadowbench(words, {}, "VK_DRIVER_FILES=absent.json");
    EXPECT_EQ(output.exit_code, 2) << cause;
    EXPECT_THAT(output.err, testing::AllOf(testing::HasSubstr("--sweep"), testing::HasSubstr(cause)));
  }
}

TEST(BenchCommand, RecordOnlyHasNoGpuTime) {
  const ProgramOutput output = bench_small_yard({"--cache", "none", "--record-only", "--json", "-"});
  const JsonDocument document(output.out, "standard output");
  EXPECT_TRUE(document.root().at("results").items().at(0).at("gpu_us").is_null());
}

TEST(BenchCommand, RefusesBillionsOfDirectDrawsWithTheNumbers) {
  const ProgramOutput output = run_on_lavapipe({"bench", "--frames", "500000", "--cache", "none"}, {});
  EXPECT_EQ(output.exit_code, 2);
  EXPECT_THAT(output.err,
              testing::AllOf(testing::HasSubstr("4800 a frame"), testing::HasSubstr("--recorder indirect")));
}

}  // namespace
}  // namespace shadowbench
