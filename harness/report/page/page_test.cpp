#include "report/page/page.hpp"

#include <unistd.h>
#include <array>
#include <functional>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "image/depth_pictures.hpp"
#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "report/rightness.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/soak_report.hpp"
#include "testing/program.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Its map is wrong a quarter of the way across the face +z.
ScenarioResult pictured_failure(const ScratchFolder& folder) {
  const DepthImage expected(96, 16, 0.5F);
  Image<TexelMatch> texels(96, 16, TexelMatch::same);
  texels.at(68, 8) = TexelMatch::wrong;
  const DifferencePictures pictures = difference_pictures(expected, expected, texels);
  ScenarioResult scenario = sample_failure(folder);
  scenario.failures[0].edits = {"moves"};
  folder.write("out/expected.png", encode_png(pictures.expected));
  folder.write("out/actual.png", encode_png(pictures.actual));
  folder.write("out/difference.png", encode_png(pictures.difference));
  return scenario;
}

Results results_of_every_kind(const ScratchFolder& folder) {
  const SoakResult soak{.frames = 900, .entries = {{hostile_name("soaked"), "indirect"}}};
  const SelftestResult selftest{
      .faults = {{{"models", "hides moves", "scene"}, FaultCatch{hostile_name("catcher")}}}};
  Results results = read_results(std::array{folder.write("soak.json", soak_json(soak, {})),
                                            folder.write("selftest.json", selftest_json(selftest))});
  const Results level = sample_level_run();
  results.benches = {level.benches[0], sample_bench()};
  results.benches[0].picture =
      folder.write("scene.png", encode_png(ColorImage(16, 9, {9, 9, 9, 255}))).string();
  results.scaling = {level.scaling[0], sample_bench(8, 800)};
  results.checks = {level.checks[0],
                    {.environment = level.checks[0].environment, .scenarios = {pictured_failure(folder)}}};
  results.checks[1].scenarios[0].cache = "mine";
  results.gates = {sample_gate(Verdict::pass)};
  results.stamps = {{"c0ffee", "2025-03-01T02:00:00.000Z"}};
  for (int day = 10; day < 22; ++day) {
    add_to_history(folder / "history",
                   {fmt::format("<u>{}", day), fmt::format("2025-01-{}", day), hostile_name("box")},
                   sample_bench(day < 16 ? 2 : 3));
  }
  folder.write("history/<u>.json", "{");
  results.history = read_history(folder / "history");
  return results;
}

/// What page_test.js notes in headless Chromium, by the width of the screen: a light one of 1,280 pixels and
/// a dark one of 400.
JsonDocument seen_in_browser(const std::string& page, const ScratchFolder& folder) {
  const std::string script = read_file(source_folder() / "harness/report/page/page_test.js", 1U << 20);
  std::string always_dark = page;
  constexpr std::string_view IF_DARK = "(prefers-color-scheme: dark)";
  for (std::size_t at = 0; (at = always_dark.find(IF_DARK, at)) != std::string::npos;)
    always_dark.replace(at, IF_DARK.size(), "all");
  folder.write("light.html", page + "<script>" + script + "</script>");
  folder.write("dark.html", always_dark + "<script>" + script + "</script>");
  folder.write("screens.html", R"(<pre></pre><script>const notes = [];
    onmessage = (event) => { notes.push(`"${JSON.parse(event.data).width}": ${event.data}`);
                             document.querySelector("pre").textContent = `SEEN${"{"}${notes}}` + "END"; };</script>
    <iframe src="light.html" width="1280" height="900"></iframe><iframe src="dark.html" width="400" height="800"></iframe>)");
  const ProgramOutput browser = run_shell(
      fmt::format(
          "timeout 200 \"${{CHROMIUM:-chromium}}\" --headless --disable-gpu --disable-quic --no-first-run "
          "--disable-background-networking --disable-component-update --disable-sync {} "
          "--user-data-dir=profile --window-size=1800,1100 --virtual-time-budget=1000 --dump-dom "
          "\"file://$PWD/screens.html\"",
          geteuid() == 0 ? "--no-sandbox" : ""),
      folder.path());
  const std::size_t first = browser.out.find("SEEN{");
  if (first == std::string::npos) throw std::runtime_error("the page's test did not finish: " + browser.err);
  return {browser.out.substr(first + 4, browser.out.find("END</pre>") - first - 4), "the browser's notes"};
}

TEST(Page, WorksInChromiumWithNamesFullOfHtml) {
  const ScratchFolder folder;
  const JsonDocument notes = seen_in_browser(report_page(results_of_every_kind(folder)), folder);
  for (const char* words :
       {"Is the cache right?\n\nNo\n", "The mine cache left a stale shadow in 1 of 1 scenario.",
        "Yes. Use precise", "60% less", "90% less", "At about 17 movers", "gpu, driver 1",
        "2025-03-01 02:00 UTC", "c0ffee"})
    EXPECT_THAT(notes.root().at("1280").at("firstScreen").text(), HasSubstr(words));
  for (const std::string width : {"1280", "400"}) {
    SCOPED_TRACE(width);
    const JsonValue seen = notes.root().at(width);
    EXPECT_THAT(seen.at("verdict").text(), testing::StartsWith("Failed: 1 of "));
    EXPECT_THAT(seen.at("banner").text(), AllOf(HasSubstr("Stale after a move"),
                                                HasSubstr("Slower in commits <u>15..<u>16, since 2025-01-16"),
                                                HasSubstr("by 50% (2.00 µs to 3.00 µs of CPU time)")));
    EXPECT_EQ(
        seen.at("sections").text(),
        "failures gate advice break-even timings scaling trends coverage waste redraws soaks self-tests");
    for (const char* fault : {"injected", "outside", "deadLinks", "overflow", "tablesLosingNames"})
      EXPECT_EQ(seen.at(fault).number(), 0) << fault;
    EXPECT_EQ(seen.at("pictures").text(), "scene actual expected difference difference");
    EXPECT_NEAR(seen.at("opensAt").number(), 28, 2);
    EXPECT_EQ(seen.at("shown").text(), "expected actual");
    const std::vector<JsonValue> why = seen.at("why").items();
    EXPECT_EQ(why.at(0).text(),
              fmt::format("mine: {}, frame 2, which edits {}\n+x: instance moved, {}\n+z: STALE",
                          hostile_name("lamp"), hostile_name("objects.crate"), hostile_name("crate")));
    EXPECT_THAT(why.at(1).text(), testing::EndsWith("frame 0\n+x -x: first frame"));
    EXPECT_EQ(seen.at("copied").text(), hostile_name("shadowbench check "));
    EXPECT_EQ(seen.at("scalingLines").number(), 4);
    EXPECT_EQ(seen.at("stepMarks").text(), "<u>15..<u>16");
    EXPECT_EQ(seen.at("isDark").boolean(), width == "400");
    EXPECT_GE(seen.at("contrast").number(), 4.5);
  }
}

TEST(Page, EmbedsNothingButPngFiles) {
  const ScratchFolder folder;
  const Results results{.checks = {{.scenarios = {sample_failure(folder)}}}};
  folder.write("out/actual.png", "a secret");
  std::filesystem::remove(folder / "out/difference.png");
  EXPECT_THAT(failures_section(failure_groups(results)),
              AllOf(HasSubstr("actual.png: not a PNG"), HasSubstr("difference picture is not shown"),
                    HasSubstr("class=\"expected\""), Not(HasSubstr("class=\"actual\""))));
}

TEST(Page, GroupsTwoThousandFailuresByTheirEditsAndPicturesEachGroup) {
  const ScratchFolder folder;
  ScenarioResult scenario = sample_failure(folder);
  scenario.failures[0].images[0].expected = scenario.failures[0].images[0].actual = "";
  CheckResult check{.blind = "models"};
  for (int index = 0; index < 2000; ++index) {
    scenario.name = fmt::format("s{}", index / 2);
    scenario.cache = index % 2 == 0 ? "precise" : "layered";
    scenario.failures[0].edits = {index < 1998 ? "moves" : "removal"};
    if (index >= 2 && index < 6) scenario.failures[0].edits.emplace_back(index < 4 ? "lights" : "camera");
    check.scenarios.push_back(scenario);
  }
  const std::string page = report_page({.checks = {check}});
  EXPECT_THAT(page.substr(0, page.find("</header>")),
              AllOf(HasSubstr("<code>--blind models</code>"),
                    HasSubstr(R"(<a href="#failures-1">Stale after a move</a></b>: s0 and 996 more)"),
                    HasSubstr(R"(Stale after several kinds of edit at once</a></b>: s1 and 1 more)"),
                    HasSubstr(R"(<a href="#failures-3">Stale after a removal</a></b>: s999<)")));
  const std::string last = page.substr(page.find("id=\"failures-3\""), 2000);
  EXPECT_THAT(last, AllOf(HasSubstr("frame 2, under precise and layered"), HasSubstr("data:image/png")));
  EXPECT_NE(page.find("no room for more pictures"), std::string::npos);
  EXPECT_LT(page.size(), 4'000'000);
}

TEST(Page, CountsOnlyTestedScenariosAndSaysWhereACacheWasLate) {
  Results results{.checks = {{.scenarios = {{.name = "a", .cache = "mine", .frames = {{}, {}}},
                                            {.name = "b", .cache = "mine", .frames = {{}}},
                                            {.name = "c", .cache = "mine", .untested = "nothing moves"}}}}};
  results.checks[0].scenarios[0].ages = AgeSummary{.allowed = 4, .worst = 2};
  EXPECT_THAT(report_page(results), AllOf(HasSubstr("A check of 2 scenarios under mine"),
                                          HasSubstr("on 3 frames of 2 scenarios, but for a delay of at most "
                                                    "2 frames that was allowed in 1 scenario.")));
}

TEST(Page, CallsACacheRightOnlyIfItWasTestedAndNothingIsInDoubt) {
  const std::vector<std::pair<std::string, std::function<void(Results&)>>> cases = {
      {"Yes, in all that was tested",
       [](Results& results) { results.gates = {sample_gate(Verdict::slower)}; }},
      {"No", [](Results& results) { results.scaling[0].cases.back().stale_texels = 1; }},
      {"No", [](Results& results) { results.verdicts = {{"soak", "soak.json", Standing::failed}}; }},
      {"In doubt", [](Results& results) { results.checks[0].scenarios[0].failures = {{"golden"}}; }},
      {"In doubt", [](Results& results) { results.checks[0].blind = "pixels"; }},
      {"No",
       [](Results& results) {
         results.checks[0].scenarios[0].engine = EngineEntry{.known_failures = {KnownFailure{1}}};
       }},
      {"Not known", [](Results& results) { results.shard_problems = {"shard 2/2 is missing"}; }},
      {"Not tested", [](Results& results) { results.checks.clear(); }}};
  for (const auto& [answer, change] : cases) {
    Results results = sample_level_run();
    change(results);
    EXPECT_EQ(rightness_of(results).answer, answer);
  }
}

TEST(Page, SaysOnTheFirstScreenThatNoiseHidWhereTheCacheStopsPaying) {
  Results results = sample_level_run();
  for (CaseResult& row : std::span(results.scaling[0].cases).last(4))
    row.cpu_us = sample_script_times(row.cpu_us.mean, 0.9);
  EXPECT_THAT(
      report_page(results),
      HasSubstr("<b>Too noisy to tell above 10 movers</b>in CPU time. In GPU time: never, up to 40 movers."));
}

TEST(Page, ShowsASweepOfBudgetsAsSuchAndSaysThatAgesWereFollowed) {
  Results results;
  results.benches = sample_level_run().scaling;
  EXPECT_THAT(report_page(results), AllOf(HasSubstr("id=\"break-even\""), Not(HasSubstr("id=\"budgets\"")),
                                          HasSubstr("Only the last frame")));
  BenchResult& bench = results.benches.front();
  bench.sweep->key = "budget_draws";
  for (SweepPoint& point : bench.sweep->points) point.scene.budget_draws = 100;
  for (CaseResult& row : bench.cases) row.ages = AgeSummary{.allowed = 8};
  EXPECT_THAT(report_page(results), AllOf(HasSubstr("id=\"budgets\""), Not(HasSubstr("id=\"break-even\"")),
                                          HasSubstr("each cache kept to the allowed age")));
}

TEST(Page, ScoresNoWasteForACacheThatMissedARedraw) {
  const ScratchFolder folder;
  ScenarioResult missed = sample_failure(folder);
  missed.waste.faces_redrawn = missed.waste.texels_redrawn = 0;
  const Table table = waste_table({.scenarios = {missed}});
  EXPECT_THAT(table.rows.at(0),
              testing::ElementsAre("precise", "0", "2", "stale", "0", "10", "stale", "stale"));
  EXPECT_EQ(std::set(table.headings.begin(), table.headings.end()).size(), table.headings.size());
}

TEST(Page, ALongScenarioShowsTheFramesAroundItsFailure) {
  ScenarioResult scenario = sample_scenario("long");
  for (std::uint32_t frame = 3; frame < 5000; ++frame) scenario.frames.push_back({.frame = frame});
  scenario.failures = {{.frame = 3000}};
  const std::string html = redraws_section({.checks = {{.scenarios = {scenario}}}});
  EXPECT_THAT(html, AllOf(HasSubstr("<th>3000</th>"), HasSubstr("120 of 5000 frames")));
  EXPECT_LT(html.size(), 10'000);
}

TEST(Page, PlotsTimesOfZeroAndASingleRun) {
  const ScratchFolder folder;
  add_to_history(folder.path(), {"a", "2025-01-01"}, sample_bench(0));
  const std::string page = report_page(
      {.benches = {sample_bench(0), sample_bench(0, 400)}, .history = read_history(folder.path())});
  EXPECT_THAT(page, Not(testing::ContainsRegex("[\" ,ML-](nan|inf)[\" ,L]")));
}

}  // namespace
}  // namespace shadowbench
