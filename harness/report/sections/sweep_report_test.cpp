#include "report/sections/sweep_report.hpp"

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "report/ci_formats.hpp"
#include "report/files/report_files.hpp"
#include "report/page/page.hpp"
#include "report/sections/bench_report.hpp"
#include "results/sweep_curves.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

TimeSummary steady_times(double us) {
  return {us, Interval{us * 0.99, us * 1.01}, us, us};
}

/// `none` takes 100 µs everywhere, and `precise` the given shares of that. Without `gpu`, it is record only.
BenchResult swept_bench(const std::vector<double>& cpu, const std::vector<double>& gpu = {},
                        const std::string& key = "movers",
                        const std::vector<std::string>& values = {"0", "1", "10", "50", "200"}) {
  BenchResult bench{
      .environment = sample_bench().environment, .record_only = gpu.empty(), .sweep = Sweep{key}};
  for (std::size_t index = 0; index < cpu.size(); ++index) {
    const std::string workload = key + "=" + values[index];
    bench.sweep->points.push_back({values[index], workload});
    for (const bool cached : {false, true}) {
      CaseResult& row = bench.cases.emplace_back();
      row.id = {workload, cached ? "precise" : "none", "indirect"};
      row.cpu_us = steady_times(cached ? 100 * cpu[index] : 100);
      if (!gpu.empty()) row.gpu_us = steady_times(cached ? 100 * gpu[index] : 100);
    }
  }
  return bench;
}

std::string sweep_sentences(const BenchResult& bench) {
  return sweep_passages(bench).at(1).text;
}

TEST(SweepSentence, NamesOnlyMeasuredValues) {
  EXPECT_EQ(
      sweep_sentences(swept_bench({0.1, 0.2, 0.7, 2, 3}, {0, 0.1, 0.2, 0.6, 1})),
      "With indirect, precise saves CPU up to 10 movers, and GPU time up to 50 movers. It costs more CPU "
      "from 50 to 200 movers. It is within noise of no cache for GPU time at 200 movers.");
  EXPECT_EQ(sweep_sentences(swept_bench({0.1, 0.2})),
            "With indirect, precise saves CPU at every value tried.");
  EXPECT_EQ(sweep_sentences(swept_bench({2, 2}, {0.5, 0.5})),
            "With indirect, precise saves GPU time at every value tried, but shows no saving of CPU at any "
            "value tried. It costs more CPU at every value tried.");
  EXPECT_EQ(sweep_sentences(swept_bench({0.1, 2, 2, 1.02, 0.5})),
            "With indirect, precise saves CPU at 0 movers and at 200 movers. It costs more CPU from 1 to 10 "
            "movers. It is within noise of no cache for CPU at 50 movers.");
  EXPECT_EQ(sweep_sentences(swept_bench({2, 0.5, 0.5}, {}, "size", {"512", "64", "128"})),
            "With indirect, precise saves CPU from size 64 to 128. It costs more CPU at size 512.");
  EXPECT_EQ(
      sweep_sentences(swept_bench({0.5, 0.5, 2}, {}, "preset", {"yard", "rooms", "forest"})),
      "With indirect, precise saves CPU at preset yard and at preset rooms. It costs more CPU at preset "
      "forest.");
}

TEST(SweepSentence, ClaimsNothingFromNoiseOrAWrongAtlas) {
  const auto effect = [](const TimeSummary& cached) {
    BenchResult bench = swept_bench({1});
    bench.cases[1].cpu_us = cached;
    return sweep_curves(bench).at(0).points.at(0).effect;
  };
  EXPECT_EQ(effect(steady_times(90)), Effect::saves);
  EXPECT_EQ(effect(steady_times(96)), Effect::level);
  EXPECT_EQ(effect({85, Interval{60, 110}, 120, 85}), Effect::level);
  EXPECT_EQ(effect({80, Interval{79, 81}, 90, 300}), Effect::noisy);
  EXPECT_EQ(effect({85, {}, 85, 85}), Effect::level);
  EXPECT_EQ(effect({20, {}, 20, 20}), Effect::saves);

  BenchResult bench = swept_bench({0.1, 0.1, 2, 0.1});
  bench.cases[3].stale_texels = 5;
  bench.cases.pop_back();
  BenchResult interrupted = swept_bench({0.5});
  interrupted.cases[1].cpu_us.mean = 900;
  EXPECT_THAT(sweep_sentences(interrupted),
              testing::EndsWith("The times were too noisy to judge CPU at 0 movers."));
  EXPECT_EQ(
      sweep_sentences(bench),
      "With indirect, precise saves CPU at 0 movers. It costs more CPU at 10 movers. Its atlas was stale "
      "at 1 mover. There is no figure for CPU at 50 movers.");
  EXPECT_THAT(sweep_curves(bench).at(0).break_evens, testing::IsEmpty());
}

TEST(SweepSentence, SaysWhatWasNotTimed) {
  BenchResult bench = swept_bench({0.1, 0.2});
  EXPECT_THAT(bench_text(bench), testing::HasSubstr("says nothing of GPU time"));
  std::erase_if(bench.cases, [](const CaseResult& row) { return row.id.is_uncached(); });
  EXPECT_THAT(bench_text(bench), testing::AllOf(testing::HasSubstr("needs times of both none and a cache"),
                                                testing::Not(testing::HasSubstr("saves"))));
}

TEST(BudgetTable, WarnsOfAnIdleGpuUnlessNoCacheKeptItBusy) {
  BenchResult bench = swept_bench({0.1}, {0.1}, "budget_draws", {"300"});
  bench.sweep->points[0].scene.budget_draws = 300;
  bench.environment.device_type = "discrete";
  const auto warns = [&bench] { return bench_text(bench).find("may lower its clock") != std::string::npos; };
  EXPECT_FALSE(warns());
  std::erase_if(bench.cases, [](const CaseResult& row) { return row.id.is_uncached(); });
  EXPECT_TRUE(warns());
  bench.environment.device_type = "software";
  EXPECT_FALSE(warns());
}

TEST(BreakEvens, LieWhereTheCurveMeetsOne) {
  const auto evens = [](const std::vector<double>& cpu, const std::string& key = "movers") {
    return sweep_curves(swept_bench(cpu, {}, key, {"1", "10", "1000", "2000"})).at(0).break_evens;
  };
  using testing::DoubleNear;
  using testing::FieldsAre;
  EXPECT_THAT(evens({0.1, 0.5, 1.5, 1.02}),
              testing::ElementsAre(FieldsAre(DoubleNear(100, 1e-6), 10, 1000, 10, 1000)));
  EXPECT_THAT(evens({0.1, 0.2, 0.5, 0.98}), testing::ElementsAre(FieldsAre(2000, 1000, 2000, 1000, 2000)));
  EXPECT_THAT(evens({0.5, 0.98, 1.02, 2}), testing::ElementsAre(FieldsAre(10, 1, 2000, 1, 10)));
  EXPECT_THAT(evens({0.1, 0.998, 0.999, 1.001}), testing::ElementsAre(FieldsAre(10, 1, 2000, 1, 10)));
  EXPECT_THAT(evens({2, 1.02, 0.98, 0.5}), testing::ElementsAre(FieldsAre(1000, 1, 2000, 2000, 1000)));
  EXPECT_THAT(evens({0.1, 0.2, 0.3, 0.4}), testing::IsEmpty());
  EXPECT_THAT(evens({0.99, 1.01, 0.99, 1.01}), testing::IsEmpty());
  EXPECT_THAT(evens({0.1, 0.5, 1.5, 2}, "seed"), testing::IsEmpty());
}

TEST(BreakEvens, AreNamedOnlyWhereTheSweepShowsMoreThanAGap) {
  const auto page = [](const std::vector<double>& cpu) {
    return report_page({.benches = {swept_bench(cpu, {}, "movers", {"19", "20", "40", "200"})}});
  };
  using testing::HasSubstr;
  EXPECT_THAT(page({0.5, 0.5, 0.99, 1.01}), HasSubstr("precise: break-even at 20–40<"));
  EXPECT_THAT(page({0.5, 0.5, 1.01, 1.01}), HasSubstr("precise: break-even at 20–40<"));
  EXPECT_THAT(page({1.01, 1.01, 0.5, 0.5}), HasSubstr("precise: break-even at 20–40<"));
  EXPECT_THAT(page({0.5, 1.5, 1.5, 1.5}), HasSubstr("precise: break-even at 19–20<"));
  EXPECT_THAT(page({0.5, 0.9, 9, 9}), HasSubstr("precise: break-even at about 21<"));
  EXPECT_THAT(page({9, 9, 0.9, 0.5}), HasSubstr("precise: break-even at about 39<"));
}

TEST(SweepFiles, AreReadAsWrittenAndPlottedWithTheirBreakEven) {
  const ScratchFolder folder;
  BenchResult bench = swept_bench({0.1, 0.5, 1.5}, {0, 0.1, 0.2}, "movers", {"1", "10", "1000"});
  bench.sweep->points[2].scene.meshes = 7;
  const std::string json = bench_json(bench);
  const Results results = read_results(std::array{folder.write("bench.json", json)});
  EXPECT_EQ(bench_json(results.benches.at(0)), json);
  EXPECT_THAT(timings_csv(results),
              testing::ContainsRegex("movers=1000,precise,indirect,,7,[^\n]*,movers,1000"));
  EXPECT_THAT(report_page(results), testing::HasSubstr("precise: break-even at about 100<"));

  bench.scene.name = "yard";
  ASSERT_EQ(write_scaling_plots(folder / "plots", {.benches = {bench}}), 2);
  for (const auto& [time, marks] : {std::pair{"cpu", 1}, {"gpu", 0}}) {
    pugi::xml_document svg;
    ASSERT_TRUE(
        svg.load_file((folder / ("plots/yard-indirect-" + std::string(time) + "-by-movers.svg")).c_str()));
    EXPECT_EQ(svg.select_nodes("//g[contains(@class, 'break-even')]").size(), marks);
    EXPECT_TRUE(svg.select_nodes("//u").empty());
  }
}

TEST(SweepFiles, KeepNamesAsText) {
  const Results results{
      .benches = {swept_bench({0.5, 2}, {}, hostile_name("key"), {hostile_name("a"), "b"})}};
  EXPECT_THAT(report_page(results), testing::Not(testing::HasSubstr("<u id")));
}

}  // namespace
}  // namespace shadowbench
