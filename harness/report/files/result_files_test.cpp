#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "report/ci_formats.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/gate_report.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

class ResultFilesTest : public testing::Test {
 protected:
  [[nodiscard]] Results read(const std::string& name = "") const {
    return read_results(std::array{folder / name});
  }
  void write_shard(std::uint32_t index, std::uint32_t count, const std::string& driver = "driver 1") const {
    const std::string name = driver + "/" + std::to_string(index);
    folder.write(name + "/check.json", check_json({.environment = {.driver = driver},
                                                   .shard = Shard{index, count},
                                                   .scenarios = {sample_scenario(name)}}));
  }
  void expect_refusal(const std::string& name, const std::string& words) const {
    EXPECT_THAT([&] { return read(name); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  }

  ScratchFolder folder;
};

TEST_F(ResultFilesTest, EachKindIsReadAsItWasWritten) {
  BenchResult timed = sample_bench();
  timed.errors = {{{"still", "./mine.so", "direct"}, "it crashed", "shadowbench bench"}};
  const std::string bench = bench_json(timed);
  const std::string gate = gate_json(sample_gate(Verdict::slower));
  const std::string check = check_json({.blind = "models", .scenarios = {sample_failure(folder)}});
  folder.write("bench.json", bench);
  folder.write("gate.json", gate);
  folder.write("check.json", check);
  folder.write("scaling.json", scaling_json(std::array{timed}));
  const Results results = read();
  EXPECT_EQ(bench_json(results.benches.at(0)), bench);
  EXPECT_EQ(bench_json(results.scaling.at(0)), bench);
  EXPECT_EQ(gate_json(results.gates.at(0)), gate);
  EXPECT_EQ(check_json(results.checks.at(0)), check);
}

TEST_F(ResultFilesTest, ShardsAreJoinedAndAMissingOneFails) {
  write_shard(3, 3);
  write_shard(1, 3);
  write_shard(2, 3, "driver 2");
  EXPECT_THAT(read().shard_problems,
              testing::ElementsAre("shard 2/3 is missing from the results on driver 1",
                                   "shards 1/3, 3/3 are missing from the results on driver 2"));
  EXPECT_EQ(overall_standing(findings(read("driver 1"))), Standing::failed);
  write_shard(2, 3);
  EXPECT_EQ(verdict_line(findings(read("driver 1"))), "Passed: 3 of 3 results");
}

TEST_F(ResultFilesTest, AFolderMayHoldCopiesHistoryAndOtherJson) {
  write_shard(1, 1);
  folder.write("bench.json", bench_json(sample_bench()));
  folder.write("all.json", results_json(read()));
  folder.write("bencher.json", bencher_json(read()));
  folder.write("github.json", github_benchmark_json(read()));
  add_to_history(folder / "history", {"a", "2025-01-01"}, sample_bench(7));
  EXPECT_EQ(findings(read()).size(), 3);
}

TEST_F(ResultFilesTest, PicturesFollowAFolderThatMoved) {
  folder.write("out/check.json", check_json({.scenarios = {sample_failure(folder)}}));
  rename(folder / "out", folder / "downloaded");
  EXPECT_EQ(read("downloaded").checks.at(0).scenarios.at(0).failures.at(0).images.at(0).actual,
            folder / "downloaded/actual.png");
}

TEST_F(ResultFilesTest, BadInputIsNamed) {
  expect_refusal("", "holds no result");
  expect_refusal("absent.json", "absent.json");
  expect_refusal(folder.write("other.json", "{}"), "other.json: not a result");
  expect_refusal(folder.write("newer.json", R"({"schema": 2, "results": []})"), "newer.json: schema");
  expect_refusal(folder.write("cut.json", bench_json(sample_bench()).substr(0, 300)), "cut.json");
  expect_refusal(folder.write("odd.json", R"({"schema": 1, "results": [{"workload": 3}]})"),
                 "results[0].workload");
}

TEST_F(ResultFilesTest, ABaselineIsReadAsItWasWrittenAndMisspeltBudgetsAreRefused) {
  std::string text = baseline_json({{"--seed", "2"},
                                    64,
                                    sample_bench().environment,
                                    {{{"still", "scene", "direct"}, "ff", {1.0 / 3, 2, 3, 4}, 1.5}}});
  EXPECT_EQ(baseline_json(read_baseline(folder.write("good.json", text))), text);
  text.replace(text.find("draws"), 5, "drawz");
  EXPECT_THAT([&] { read_baseline(folder.write("bad.json", text)); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("drawz")));
}

TEST(Figures, KeepThreeDigitsWithoutExponents) {
  EXPECT_EQ(figure(0.2346), "0.235");
  EXPECT_EQ(figure(9.999), "10.0");
  EXPECT_EQ(figure(1572864.2), "1,572,864");
  EXPECT_EQ(count_figure(24), "24");
  EXPECT_EQ(count_figure(2.5), "2.50");
}

}  // namespace
}  // namespace shadowbench
