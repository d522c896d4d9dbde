#include "report/ci_formats.hpp"

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "io/json_reader.hpp"
#include "report/files/report_files.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

TEST(CiFormats, JunitHasUniqueNamesAndKeepsTextAsText) {
  const ScratchFolder folder;
  const ScenarioResult odd = sample_scenario("bell\a\uFFFF");
  const std::string xml = junit_xml({.checks = {{.scenarios = {sample_failure(folder), odd, odd}}},
                                     .gates = {sample_gate(Verdict::undecided)},
                                     .shard_problems = {"shard 2/2 is missing"}});
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(xml.c_str()));
  const pugi::xml_node suite = document.child("testsuites").child("testsuite");
  EXPECT_EQ(suite.attribute("tests").as_int(), 5);
  EXPECT_EQ(suite.attribute("failures").as_int(), 2);
  EXPECT_EQ(suite.attribute("errors").as_int(), 1);
  std::vector<std::string> cases;
  for (const pugi::xml_node one : suite.children("testcase")) {
    cases.push_back(std::string(one.attribute("name").value()) + ": " + one.first_child().name());
  }
  EXPECT_THAT(cases,
              testing::ElementsAre("shards: failure", hostile_name("broken") + "/precise/indirect: failure",
                                   "bell\\x07\uFFFD/precise/indirect: ",
                                   "bell\\x07\uFFFD/precise/indirect #2: ", "still/precise/indirect: error"));
  EXPECT_EQ(suite.select_nodes("//failure")[1].node().text().get(),
            hostile_name("message") + "\n" + hostile_name("shadowbench check ") + "\n");
}

TEST(CiFormats, MarkdownLeadsWithTheVerdictAndFitsAStepSummary) {
  const ScratchFolder folder;
  const std::string summary = markdown_summary({.benches = {sample_bench()}});
  EXPECT_THAT(summary, testing::StartsWith("## Passed: 2 of 2"));
  EXPECT_THAT(summary,
              testing::HasSubstr(
                  R"(&lt;u id=injected&gt;&amp;amp;\|\*\]\]&gt; | indirect | 10 | 2.00 | 1.50 to 2.50 |)"));
  EXPECT_THAT(summary, testing::Not(testing::HasSubstr("<u")));

  ScenarioResult wordy = sample_failure(folder);
  wordy.failures[0].message = std::string(4000, 'x');
  const std::string flood = markdown_summary({.checks = {{.scenarios = std::vector(300, wordy)}}});
  EXPECT_LT(flood.size(), 1U << 20);
  EXPECT_THAT(flood, testing::EndsWith("report.html has the rest.\n"));
}

TEST(CiFormats, AScalingPlotIsAWellFormedFileInItsOwnFolder) {
  const ScratchFolder folder;
  Results results{.benches = {sample_bench(2, 200), sample_bench(8, 800)}};
  for (BenchResult& bench : results.benches) bench.scene.name = "../<up>";
  ASSERT_EQ(write_scaling_plots(folder / "plots", results), 2);
  std::vector<std::size_t> lines;
  for (const auto& file : std::filesystem::directory_iterator(folder / "plots")) {
    pugi::xml_document document;
    ASSERT_TRUE(document.load_file(file.path().c_str()));
    lines.push_back(document.select_nodes("/svg//polyline").size());
  }
  EXPECT_THAT(lines, testing::UnorderedElementsAre(3, 1)) << "two cases and the floor; one policy's memory";
}

TEST(CiFormats, CsvQuotesCellsAndDisarmsFormulas) {
  BenchResult bench = sample_bench();
  bench.scene.name = "a,\"b\"";
  bench.environment.device = "gpu";
  bench.cases[1].id.cache = "=1+1";
  EXPECT_THAT(timings_csv({.benches = {bench}}),
              testing::EndsWith(
                  "\r\nstill,'=1+1,indirect,\"a,\"\"b\"\"\",200,4,false,gpu,driver 1,2,1.5,2.5,4,3,,150,"
                  "0,0.5,0,0,64,,,,,,10,0,,,,\r\n"));
}

TEST(CiFormats, DashboardsGetOneRowPerNameInTheirOwnUnits) {
  const Results results{.benches = {sample_bench(), sample_bench()}};
  const std::string name = "still/none/direct/lights:4/meshes:200";
  const JsonDocument github(github_benchmark_json(results), "github");
  const std::vector<JsonValue> rows = github.root().items();
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].at("name").text(), name);
  EXPECT_EQ(rows[0].at("unit").text(), "us");
  EXPECT_EQ(rows[0].at("value").number(), 300);
  EXPECT_EQ(rows[0].at("range").text(), "± 75.000");
  EXPECT_EQ(rows[2].at("name").text(), name + " #2");

  const JsonDocument bencher(bencher_json(results), "bencher");
  const JsonValue latency = bencher.root().at(name).at("latency");
  EXPECT_EQ(latency.at("value").number(), 300'000);
  EXPECT_EQ(latency.at("lower_value").number(), 225'000);
  EXPECT_EQ(latency.at("upper_value").number(), 375'000);
}

}  // namespace
}  // namespace shadowbench
