#include "report/page/page.hpp"

#include <unistd.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "testing/program.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

Results results_of_every_kind(const ScratchFolder& folder) {
  Results results{.benches = {sample_bench()},
                  .scaling = {sample_bench(8, 800)},
                  .checks = {{.environment = {.device = hostile_name("device")},
                              .scenarios = {sample_failure(folder), sample_scenario(hostile_name("fine"))}}},
                  .gates = {sample_gate(Verdict::pass)}};
  for (int day = 10; day < 22; ++day) {
    add_to_history(folder / "history",
                   {fmt::format("<u>{}", day), fmt::format("2025-01-{}", day), hostile_name("box")},
                   sample_bench(day < 16 ? 2 : 3));
  }
  folder.write("history/<u>.json", "{");
  results.history = read_history(folder / "history");
  return results;
}

/// What page_test.js notes in headless Chromium.
JsonDocument seen_in_browser(const std::string& page, const ScratchFolder& folder) {
  const std::string script = read_file(source_folder() / "harness/report/page/page_test.js", 1U << 20);
  folder.write("report.html", page + "<script>" + script + "</script>");
  const ProgramOutput browser = run_shell(
      fmt::format(
          "timeout 200 \"${{CHROMIUM:-chromium}}\" --headless --disable-gpu --disable-quic --no-first-run "
          "--disable-background-networking --disable-component-update --disable-sync {} "
          "--user-data-dir=profile --window-size=1200,900 --dump-dom \"file://$PWD/report.html\"",
          geteuid() == 0 ? "--no-sandbox" : ""),
      folder.path());
  const std::string start = "SEEN{";
  const std::size_t first = browser.out.find(start);
  if (first == std::string::npos) throw std::runtime_error("the page's test did not finish: " + browser.err);
  return {browser.out.substr(first + 4, browser.out.rfind("SEEN") - first - 4), "the browser's notes"};
}

TEST(Page, WorksInChromiumWithNamesFullOfHtml) {
  const ScratchFolder folder;
  const JsonDocument notes = seen_in_browser(report_page(results_of_every_kind(folder)), folder);
  const JsonValue seen = notes.root();
  EXPECT_EQ(seen.at("first").text(), "verdict");
  EXPECT_EQ(seen.at("verdict").text(), "Failed: 1 of 5 results");
  EXPECT_EQ(seen.at("sections").text(), "gate timings scaling waste redraws failures trends");
  EXPECT_EQ(seen.at("injected").number(), 0);
  EXPECT_EQ(seen.at("outside").number(), 0);
  EXPECT_EQ(seen.at("pictures").text(), "actual 96, expected 96, difference 96");
  EXPECT_EQ(seen.at("shown").text(), "expected actual");
  EXPECT_EQ(seen.at("opened").text(), "1 2");
  EXPECT_EQ(seen.at("light").text(), hostile_name("lamp"));
  EXPECT_EQ(seen.at("why").text(), "+x: instance moved, " + hostile_name("crate") + "\n+z: STALE");
  EXPECT_EQ(seen.at("command").text(), hostile_name("shadowbench check "));
  EXPECT_EQ(seen.at("scalingLines").number(), 4);
  EXPECT_EQ(seen.at("stepMarks").text(), "<u>15..<u>16");
}

TEST(Page, EmbedsNothingButPngFiles) {
  const ScratchFolder folder;
  const Results results{.checks = {{.scenarios = {sample_failure(folder)}}}};
  folder.write("out/actual.png", "a secret");
  std::filesystem::remove(folder / "out/difference.png");
  EXPECT_THAT(failures_section(results), testing::AllOf(testing::HasSubstr("actual.png: not a PNG"),
                                                        testing::HasSubstr("difference picture is not shown"),
                                                        testing::HasSubstr("alt=\"expected\""),
                                                        testing::Not(testing::HasSubstr("alt=\"actual\""))));
}

TEST(Page, ALongScenarioShowsTheFramesAroundItsFailure) {
  ScenarioResult scenario = sample_scenario("long");
  for (std::uint32_t frame = 3; frame < 5000; ++frame) scenario.frames.push_back({.frame = frame});
  scenario.failures = {{.frame = 3000}};
  const std::string html = redraws_section({.checks = {{.scenarios = {scenario}}}});
  EXPECT_THAT(html,
              testing::AllOf(testing::HasSubstr("<th>3000</th>"), testing::HasSubstr("120 of 5000 frames")));
  EXPECT_LT(html.size(), 10'000);
}

TEST(Page, PlotsTimesOfZeroAndASingleRun) {
  const ScratchFolder folder;
  add_to_history(folder.path(), {"a", "2025-01-01"}, sample_bench(0));
  const std::string page = report_page(
      {.benches = {sample_bench(0), sample_bench(0, 400)}, .history = read_history(folder.path())});
  EXPECT_THAT(page, testing::Not(testing::ContainsRegex("[\" ,ML-](nan|inf)[\" ,L]")));
}

}  // namespace
}  // namespace shadowbench
