#include "report/sections/advice_report.hpp"

#include <functional>
#include <span>

#include <gmock/gmock.h>

#include "io/json_reader.hpp"
#include "report/ci_formats.hpp"
#include "report/sections/bench_report.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

struct AdviceCase {
  const char* name;
  std::function<void(Results&)> change;
  /// Null for no choice.
  const char* cache;
  std::vector<std::string> said;
};

CaseResult& level_row(Results& results, const std::string& cache) {
  return *std::ranges::find(results.benches[0].cases, CaseId{"level", cache, "indirect"}, &CaseResult::id);
}

/// CPU and GPU means of scene, precise and layered, where none takes 100 and 1000.
std::function<void(Results&)> with_times(std::array<double, 6> us, double noise = 0.02) {
  return [=](Results& results) {
    for (std::size_t row = 0; row < 3; ++row) {
      results.benches[0].cases[row + 1].cpu_us = sample_script_times(us.at(2 * row), noise);
      results.benches[0].cases[row + 1].gpu_us = sample_script_times(us.at(2 * row + 1), noise);
    }
  };
}

void fail_check(Results& results, const std::string& cache) {
  std::ranges::find(results.checks[0].scenarios, cache, &ScenarioResult::cache)->failures = {
      {.message = "stale in Hall"}};
}

std::vector<AdviceCase> choice_cases() {
  return {
      {"as measured",
       [](Results&) {},
       "precise",
       {R"(Use precise: as "level" plays, it saves CPU and GPU time against no cache (CPU -60%, GPU -90%).)",
        ("scene does worse (CPU -20%, GPU -20%); layered is only a little quicker (CPU -60%, GPU -93%) and "
         "needs 6 MiB more."),
        ("precise saves 60.0 µs of CPU time per frame: 40.0 µs instead of 100 µs. Its dearest frame, frame "
         "7, "
         "takes 120 µs; that of no cache takes 300 µs."),
        "precise saves 900 µs of GPU time per frame",
        "precise keeps 20 KiB of CPU memory. The atlases take 6 MiB",
        ("precise stops saving CPU time at about 17 movers (between 10 and 40), and still saves GPU time "
         "with "
         "40 movers, of the 40 objects that the lights see."),
        R"(due to "Guard" (60%, vertices rewritten), "Door" (30%, instance moved) and many changes (10%, no one object).)",
        R"(maps of "Hall" (70%) and "Porch" (30%).)",
        ("scene, precise and layered were never wrong here: 5 frames matched an uncached redraw, 3 of them "
         "with edits")}},
      {"a static layer that pays",
       with_times({80, 800, 40, 500, 40, 100}),
       "layered",
       {"it adds a static layer of 6 MiB"}},
      {"rivals within noise",
       with_times({41, 101, 40, 100, 39, 99}),
       "precise",
       {"scene is within noise of it", "layered is within noise of it"}},
      {"every cache loses",
       with_times({120, 1000, 130, 1000, 140, 1000}),
       "none",
       {"Use no cache: as \"level\" plays, even the best, scene, costs more CPU time",
        "scene costs 20.0 µs more CPU time"}},
      {"every cache is level",
       with_times({99, 990, 101, 1000, 102, 1000}),
       "none",
       {"Use no cache", "is within noise of no cache",
        "99.0 µs of CPU time per frame instead of 100 µs, a difference that is within the noise"}},
      {"a saving under noise",
       with_times({99, 990, 60, 600, 102, 1000}, 0.7),
       nullptr,
       {"Too noisy to choose", "precise may save time"}},
      {"a trade",
       with_times({85, 850, 130, 100, 135, 100}),
       "precise",
       {"Use precise if the GPU limits your frame", "If the CPU limits your frame, use scene."}},
      {"a bad trade",
       with_times({400, 900, 400, 850, 400, 900}),
       "none",
       {"costs more CPU time than it saves of GPU time"}}};
}

std::vector<AdviceCase> doubt_cases() {
  return {
      {"the quickest failed its check",
       [](Results& results) { fail_check(results, "precise"); },
       "layered",
       {"Do not use precise, which failed: stale in Hall.", "scene and layered were never wrong"}},
      {"the two quickest were stale when timed",
       [](Results& results) {
         level_row(results, "precise").stale_texels = results.scaling[0].cases.back().stale_texels = 9;
       },
       "scene",
       {"Do not use layered, which failed: movers=40: its atlas was stale"}},
      {"all failed",
       [](Results& results) {
         for (const char* cache : {"scene", "precise", "layered"}) fail_check(results, cache);
       },
       "none",
       {"Use no cache: every cache that was tried failed."}},
      {"a software driver",
       [](Results& results) { results.benches[0].environment.device_type = "software"; },
       "precise",
       {"These are a software driver's times, and not a GPU's; on any device, it redraws 10% of the texels"}},
      {"record only",
       [](Results& results) {
         for (CaseResult& row : results.benches[0].cases) row.gpu_us.reset();
       },
       "precise",
       {"it saves CPU time against", "GPU time was not measured"}},
      {"no check",
       [](Results& results) { results.checks.clear(); },
       "precise",
       {"are ever wrong was not tested: these results hold no check"}},
      {"a check of nothing",
       [](Results& results) {
         for (ScenarioResult& entry : results.checks[0].scenarios) entry.untested = "no map changed";
       },
       "precise",
       {"was not tested: no map changed."}},
      {"a sun over a still camera",
       [](Results& results) { results.benches[0].scene.sun = SunSummary{1, 4, 1024}; },
       "precise",
       {"The camera stood still"}},
      {"a failed soak",
       [](Results& results) {
         results.accounts = {{.failure = Failure{.message = "stale"}, .failed_cache = "precise"}};
       },
       "layered",
       {"Do not use precise, which failed: in a soak, stale."}},
      {"a noisy sweep",
       [](Results& results) {
         for (CaseResult& row : std::span(results.scaling[0].cases).last(4))
           row.cpu_us = sample_script_times(row.cpu_us.mean, 0.9);
       },
       "precise",
       {"saves CPU time with up to 10 movers (with more, the times were too noisy to judge)"}},
      {"a saving that ends anywhere between two counts",
       [](Results& results) {
         const std::span last = std::span(results.scaling[0].cases).last(4);
         for (CaseResult& row : last.subspan(1)) row.gpu_us = last.front().gpu_us;
       },
       "precise",
       {"stops saving GPU time between 10 and 40 movers"}},
      {"late on purpose",
       [](Results& results) { results.checks[0].scenarios[0].ages = AgeSummary{3, 2}; },
       "precise",
       {"scene was never wrong here: 5 frames matched an uncached redraw (at most 2 frames late, where that "
        "was allowed)"}},
      {"no sweep", [](Results& results) { results.scaling.clear(); }, "precise", {"There is no break-even"}},
      {"part of the script",
       [](Results& results) { results.benches[0].unplayed_frames = 9; },
       "precise",
       {"The last 9 frames were not timed."}},
      {"no uncached times",
       [](Results& results) { results.benches[0].cases.erase(results.benches[0].cases.begin()); },
       nullptr,
       {"No advice: it needs times of both none and a cache"}}};
}

void expect_advice(const AdviceCase& test) {
  SCOPED_TRACE(test.name);
  Results results = sample_level_run();
  test.change(results);
  const JsonDocument document(results_json(results), "run.json");
  const JsonValue advice = document.root().at("advice");
  EXPECT_EQ(advice.at("cache").is_null() ? "null" : advice.at("cache").text(),
            test.cache != nullptr ? test.cache : "null");
  std::string sentences;
  for (const JsonValue& sentence : advice.at("sentences").items(8)) sentences += sentence.text() + "\n";
  EXPECT_THAT(results_text(results), testing::HasSubstr(sentences));
  for (const std::string& words : test.said) EXPECT_THAT(sentences, testing::HasSubstr(words));
  EXPECT_EQ(sentences.find("software driver") != std::string::npos,
            results.benches[0].environment.is_software());
}

TEST(Advice, PicksByClearSavingsAndMemory) {
  std::ranges::for_each(choice_cases(), expect_advice);
}

TEST(Advice, NeverRecommendsAFailureAndSaysWhatWasNotMeasured) {
  std::ranges::for_each(doubt_cases(), expect_advice);
}

TEST(Scripts, AreListedByTheirMeansAndDearestFrames) {
  const Results results = sample_level_run();
  for (const std::string& text : {bench_text(results.benches[0]), markdown_summary(results)}) {
    EXPECT_THAT(text, testing::ContainsRegex("precise[ |]+indirect[ |]+60[ |]+40.0[ |]+39.2 to 40.8[ "
                                             "|]+80.0[ |]+120 .frame 7.[ |]+100[ |]+300 .frame 7."));
  }
  EXPECT_THAT(github_benchmark_json(results), testing::HasSubstr(R"("value": 40.0)"));
}

}  // namespace
}  // namespace shadowbench
