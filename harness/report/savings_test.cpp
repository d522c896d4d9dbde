#include "report/savings.hpp"

#include <gmock/gmock.h>

#include "io/json_reader.hpp"
#include "report/ci_formats.hpp"
#include "report/files/result_keys.hpp"
#include "report/page/page.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/gate_report.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Its medians are all alike, so a ratio of medians would be 1.
CaseResult case_with_means(CaseId id, double cpu_us, double gpu_us) {
  return {.id = std::move(id),
          .frames = 3,
          .cpu_us = {.median = 7, .mean = cpu_us},
          .gpu_us = TimeSummary{.median = 7, .mean = gpu_us},
          .stale_texels = 0};
}

BenchResult two_workloads() {
  return {.cases = {case_with_means({"still", "none", "direct"}, 300, 200),
                    case_with_means({"still", "none", "indirect"}, 20, 100),
                    case_with_means({"still", "precise", "indirect"}, 1, 0),
                    case_with_means({"moving", "none", "indirect"}, 40, 100),
                    case_with_means({"moving", "precise", "indirect"}, 50, 25)}};
}

TEST(Saving, IsOverNoCacheWithTheSameRecorderAndWorkload) {
  const JsonDocument document(bench_json(two_workloads()), "bench");
  const std::vector<JsonValue> rows = document.root().at("results").items();
  EXPECT_EQ(rows[1].at("saving").at("cpu").number(), 1);
  EXPECT_EQ(rows[1].at("recorder_gain").at("cpu").number(), 15);
  EXPECT_EQ(rows[2].at("saving").at("cpu").number(), 20);
  EXPECT_TRUE(rows[2].at("saving").at("gpu").is_null());
  EXPECT_FALSE(rows[2].find("recorder_gain"));
  EXPECT_EQ(rows[4].at("saving").at("cpu").number(), 0.8);
  EXPECT_EQ(rows[4].at("saving").at("gpu").number(), 4);
  EXPECT_THAT(timings_csv({.benches = {two_workloads()}}), testing::EndsWith(",0.8,4,,,25,3,0,,,,\r\n"));
}

TEST(Saving, LeadsEachReportWithItsLossesAndTheRecorderApart) {
  const Results results{.benches = {two_workloads()}};
  EXPECT_THAT(bench_text(two_workloads()), HasSubstr("time  cache    recorder    still        moving\n"
                                                     "CPU   precise  indirect    20.0×  loses 0.800×\n"
                                                     "GPU   precise  indirect  no work         4.00×\n"));
  for (const std::string& text :
       {bench_text(two_workloads()), markdown_summary(results), report_page(results)}) {
    std::size_t at = 0;
    for (const char* words :
         {"Saving:", "20.0×", "CPU time: on moving, precise with indirect took 25% longer than no cache.",
          "15.0×", "p95"}) {
      at = text.find(words, at);
      ASSERT_NE(at, std::string::npos) << words << " is missing or out of order in\n" << text;
    }
  }
}

TEST(Saving, IsNotClaimedForAStaleAtlasOrWithoutItsUncachedCase) {
  BenchResult bench = two_workloads();
  bench.cases[2].stale_texels = 5;
  bench.cases.erase(bench.cases.begin() + 3);
  EXPECT_FALSE(bench.saving(bench.cases.back()));
  EXPECT_THAT(
      terminal_passages(saving_passages(bench)),
      testing::AllOf(HasSubstr("CPU   precise  indirect  stale\n"), HasSubstr("add none to --cache")));
}

TEST(Saving, FromUnsubmittedFramesIsMarkedAndHasNoGpuRow) {
  BenchResult bench = two_workloads();
  bench.record_only = true;
  for (CaseResult& row : bench.cases) row.gpu_us.reset();
  for (const std::string& text :
       {bench_text(bench), markdown_summary({.benches = {bench}}), timings_section({.benches = {bench}})}) {
    EXPECT_THAT(text, testing::AllOf(HasSubstr("Saving (record only)"), Not(HasSubstr("GPU"))));
  }
}

TEST(Saving, SaysHowMuchOfAScriptItLeavesOut) {
  BenchResult bench = two_workloads();
  bench.unplayed_frames = 88;
  const JsonDocument file(bench_json(bench), "bench.json");
  EXPECT_THAT(bench_text(read_keys(file.root(), bench_keys)), HasSubstr("the script's last 88 frames"));
}

TEST(Intervals, AreLeftOutEverywhereForAReleasedResultOfThreeFrames) {
  const JsonDocument released(
      R"({"schema": 1, "results": [{"workload": "still", "cache": "none", "recorder": "direct",
    "frames": 3, "cpu_us": {"median": 2, "low": 1.25, "high": 3.75, "p95": 3, "mean": 2}}]})",
      "bench.json");
  const Results results{.benches = {read_keys(released.root(), bench_keys)}};
  EXPECT_THAT(bench_json(results.benches[0]), HasSubstr(R"("low": null)"));
  for (const std::string& text :
       {bench_text(results.benches[0]), timings_section(results), markdown_summary(results),
        timings_csv(results), github_benchmark_json(results), bencher_json(results)}) {
    EXPECT_THAT(text, Not(testing::ContainsRegex("95%|1\\.25|range|lower_value|\"interval\"")));
  }
}

TEST(Intervals, CalibrationGivesCountsOfTrialsAndNoShare) {
  const std::string text = calibration_text(
      {.levels = {{.passed = 10}, {.added_work = 0.1, .slower = 10}, {.added_work = 0.06, .undecided = 1}},
       .smallest_detected = 0.1});
  EXPECT_THAT(text, testing::AllOf(HasSubstr("0 of 10 trials"), HasSubstr("10%, in 10 of 10 trials"),
                                   Not(HasSubstr("95%"))));
}

}  // namespace
}  // namespace shadowbench
