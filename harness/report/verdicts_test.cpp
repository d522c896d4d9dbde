// What a report may call passed.
#include <functional>

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "report/ci_formats.hpp"
#include "report/files/origin.hpp"
#include "report/files/unfinished.hpp"
#include "report/page/page.hpp"
#include "report/savings.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/gate_report.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ReportVerdict : public testing::Test {
 protected:
  [[nodiscard]] Results read(const std::vector<std::string>& names) const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(folder / name);
    return read_results(paths);
  }
  void expect_pass(const std::vector<std::string>& names) const {
    const Results results = read(names);
    EXPECT_EQ(overall_standing(findings(results)), Standing::passed) << results_text(results);
  }
  void expect_failure(const std::vector<std::string>& names, const std::string& words) const {
    const Results results = read(names);
    EXPECT_THAT(results_text(results), AllOf(HasSubstr(words), HasSubstr("\nFailed: ")));
    EXPECT_THAT(junit_xml(results), HasSubstr("<failure"));
  }
  void expect_refusal(const std::string& words) const {
    EXPECT_THAT([&] { return read({""}); }, testing::ThrowsMessage<InputError>(HasSubstr(words)));
  }
  void write_run(const std::string& name, const std::string& id) const {
    const Origin origin{RunFiles{id, {"bench.json", "check.json"}}};
    folder.write(name + "/bench.json", with_origin(bench_json(sample_bench()), origin));
    folder.write(name + "/check.json",
                 with_origin(check_json({.scenarios = {sample_scenario("a")}}), origin));
  }
  static CheckResult shard(std::uint32_t index) {
    return {.shard = Shard{index, 2}, .scenarios = {sample_scenario(index == 1 ? "a" : "b")}};
  }
  void write_shard(const std::string& name, const CheckResult& check,
                   const ShardedSelection& selection = {{"a", "b"}}) const {
    folder.write(name, with_origin(check_json(check), {.selection = selection}));
  }
  void copy_released() const {
    copy(source_folder() / "harness/report/released", folder.path(),
         std::filesystem::copy_options::recursive);
  }

  ScratchFolder folder;
};

TEST_F(ReportVerdict, ReleasedResultsOpenAndGainASaving) {
  copy_released();
  expect_pass({"shards"});
  const Results results = read({"shards"});
  EXPECT_THAT(terminal_passages(saving_passages(results.benches.at(0))),
              HasSubstr("CPU   precise  indirect"));
  const History history = read_history(folder / "history");
  EXPECT_THAT(history.skipped, testing::IsEmpty());
  EXPECT_EQ(history.machines.at(0).trends.size(), 2);
}

TEST_F(ReportVerdict, AFailedSoakOrSelftestFailsItsFolder) {
  copy_released();
  expect_failure({""}, "soak.json: ");
  expect_failure({""}, "selftest.json: no scenario caught pixels");
  EXPECT_THAT(failures_section(failure_groups(read({"soak.json"}))), HasSubstr("--blind models"));
  folder.write("soak.json", R"({"schema": 1, "passed": true, "episodes": 3, "failure": null})");
  expect_pass({"soak.json"});
  folder.write("soak.json",
               R"({"schema": 1, "passed": false, "episodes": 3, "tested": false, "untested": "no light"})");
  EXPECT_THAT(results_text(read({"soak.json", "shards"})),
              AllOf(HasSubstr("untested: no light"), HasSubstr("\nUntested: ")));
}

TEST_F(ReportVerdict, ReleasedShardsShowALostCheckOrAnotherFilter) {
  copy_released();
  expect_failure({"shards/2", "filtered"}, "different scenarios or --filter");
  remove(folder / "shards/1/check.json");
  expect_failure({"shards/1"}, "1/check.json is missing");
}

TEST_F(ReportVerdict, AnyResultThatSaysItFailedFails) {
  write_run("out", "1");
  folder.write("out/diff.json", diff_json({.mismatch = "9 texels differ"}));
  expect_failure({"out"}, "diff.json: 9 texels differ");
  folder.write("out/diff.json", R"({"schema": 1, "passed": false, "from": "a later command"})");
  expect_failure({"out"}, "diff.json: the file says that it did not pass");

  write_shard("half/1.json", shard(1));
  folder.write("all.json", results_json(read({"half"})));
  expect_failure({"all.json"}, "shard 2/2 is missing");
  write_shard("half/2.json", shard(2));
  rename(folder / "all.json", folder / "half/all.json");
  EXPECT_THAT(read_results(std::array{folder / "half"}, folder / "half/all.json").verdicts,
              testing::IsEmpty());
}

TEST_F(ReportVerdict, APolicyThatFailedOnlyAtAnotherSizeFails) {
  BenchResult larger = sample_bench();
  larger.errors = {{{"still", "mine.so", "direct"}, "it crashed"}};
  EXPECT_EQ(overall_standing(findings({.benches = {sample_bench()}, .scaling = {larger}})), Standing::failed);
}

TEST_F(ReportVerdict, TheFilesOfARunMustAllBeThereAndBeItsOwn) {
  write_run("old", "1");
  write_run("new", "2");
  expect_pass({""});
  expect_pass({"new/bench.json", "old/check.json"});
  rename(folder / "new/bench.json", folder / "old/bench.json");
  expect_failure({"old"}, "old/check.json come from different runs");
  expect_failure({"old/bench.json", "old/check.json"}, "come from different runs");
  folder.write("old/bench.json", bench_json(sample_bench()));
  expect_failure({"old"}, "come from different runs");
  expect_pass({"old/bench.json", "old/check.json"});

  write_run("killed", "3");
  remove(folder / "killed/check.json");
  expect_failure({"killed"}, "killed/check.json is missing");
  expect_pass({"killed/bench.json"});
  rename(folder / "killed/bench.json", folder / "killed/monday.json");
  expect_pass({"killed"});
}

TEST_F(ReportVerdict, AnUnfinishedResultFailsByAnyPath) {
  write_run("out", "1");
  create_directory(folder / "links");
  create_directory_symlink("../out", folder / "links/out");
  create_directory_symlink("..", folder / "out/loop");
  create_symlink("out/check.json", folder / "latest.json");
  mark_unfinished(folder / "latest.json");
  for (const char* name : {"out", "links", "out/check.json", "latest.json"})
    expect_failure({name}, "did not finish");
  mark_finished(folder / "out/check.json");
  expect_pass({"out"});
  mark_unfinished(folder / "out/more/soak.json");
  expect_failure({"out"}, "more/soak.json: the last command");
}

TEST_F(ReportVerdict, OnlyShardsThatWereMadeAlikeCompleteEachOther) {
  write_shard("1.json", shard(1));
  const auto differs_in = [this](const std::string& words, const std::function<void(CheckResult&)>& edit) {
    CheckResult second = shard(2);
    edit(second);
    write_shard("2.json", second);
    expect_failure({""}, "2.json do not go together, as they differ in " + words);
  };
  differs_in(R"(--cache ("precise" and "scene"))",
             [](CheckResult& check) { check.scenarios[0].cache = "scene"; });
  differs_in("--recorder", [](CheckResult& check) { check.scenarios[0].recorder = "direct"; });
  differs_in("--blind", [](CheckResult& check) { check.blind = "models"; });
  differs_in("version", [](CheckResult& check) { check.environment.version = "9.0"; });
  differs_in("number of shards", [](CheckResult& check) { check.shard->count = 3; });
  write_shard("2.json", shard(2), {{"c", "b"}});
  expect_failure({""}, "differ in scenarios or --filter");
  write_shard("2.json", shard(2), {{"a", "b"}, "--size 8"});
  expect_failure({""}, "--size 8");

  write_shard("3.json", shard(1), {{"a", "b"}, "--size 8"});
  write_shard("4.json", shard(2));
  expect_pass({""});
}

TEST_F(ReportVerdict, AFileThatShouldHoldAVerdictAndDoesNotIsRefused) {
  folder.write("gate.json", calibration_json({.levels = {{.passed = 1}}}));
  expect_refusal("holds no result");
  folder.write("bench.json", bench_json(sample_bench()));
  expect_pass({""});
  for (const char* text : {"{}", "null", R"({"schema": 1, "passed": true})", R"({"passed": false})"}) {
    folder.write("check.json", text);
    expect_refusal("check.json: not a result");
  }
  folder.write("check.json", R"({"schema": 1, "passed": true, "scenarios": []})");
  expect_refusal("check.json: holds no scenario");
}

TEST_F(ReportVerdict, AnUntestedScenarioIsSkippedAndNeverCountsAsPassed) {
  ScenarioResult still = sample_scenario("still");
  still.untested = "no map changed";
  Results results{.benches = {sample_bench()}, .checks = {{.scenarios = {still}}}};
  EXPECT_EQ(verdict_line(findings(results)), "Untested: 1 of 3 results");
  EXPECT_THAT(results_json(results), HasSubstr(R"("passed": false)"));

  results.checks[0].scenarios.push_back(sample_scenario("moves"));
  results.checks[0].scenarios[1].skipped = {"a step was cut off"};
  EXPECT_EQ(verdict_line(findings(results)), "Passed: 3 of 4 results, 1 untested");
  EXPECT_THAT(junit_xml(results),
              AllOf(HasSubstr(R"(skipped="1")"), HasSubstr(R"(<skipped message="untested: no map changed")"),
                    HasSubstr("<system-out>a step was cut off")));
  EXPECT_THAT(markdown_summary(results), HasSubstr("untested: no map changed"));
  EXPECT_THAT(report_page(results), HasSubstr("untested: no map changed"));

  results.checks[0].scenarios[1].stirred_from = "still";
  EXPECT_EQ(verdict_line(findings(results)), "Passed: 3 of 3 results");
}

TEST_F(ReportVerdict, TimingsOfUnsubmittedFramesAreNoPass) {
  BenchResult bench = sample_bench();
  bench.record_only = true;
  EXPECT_EQ(verdict_line(findings({.benches = {bench}})), "Timings only: no result to judge");
  EXPECT_THAT(junit_xml({.benches = {bench}}), HasSubstr(R"(skipped="2")"));
}

}  // namespace
}  // namespace shadowbench
