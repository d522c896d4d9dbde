#include "report/files/history.hpp"

#include <sys/wait.h>
#include <unistd.h>
#include <cmath>
#include <csignal>
#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "report/page/page.hpp"
#include "testing/noise.hpp"
#include "testing/sample_results.hpp"

namespace shadowbench {
namespace {

TEST(History, AYearOfNightsShowsItsOneStepInASmallPage) {
  const ScratchFolder folder;
  Noise noise(1);
  BenchResult bench = sample_bench();
  bench.cases.resize(32, bench.cases.front());
  for (int night = 0; night < 365; ++night) {
    for (std::size_t index = 0; index < bench.cases.size(); ++index) {
      bench.cases[index].id.workload = std::to_string(index);
      bench.cases[index].cpu_us.median =
          (index == 7 && night >= 200 ? 120 : 100) * std::exp(0.03 * noise.normal());
    }
    const RunStamp stamp{fmt::format("c{}", night),
                         fmt::format("2025-{:02}-{:02}", 1 + night / 31, 1 + night % 31)};
    // The names sort in another order than the nights.
    std::ofstream(folder / fmt::format("{}.json", night)) << history_entry_json(stamp, bench);
  }
  const Results results{.history = read_history(folder.path())};
  ASSERT_EQ(results.history.machines.size(), 1);
  EXPECT_THAT(steps_table(results.history.machines[0]).rows,
              testing::ElementsAre(testing::IsSupersetOf({"7/none/direct", "c199..c200", "2025-07-15"})));
  EXPECT_LT(report_page(results).size(), 1'000'000);
}

TEST(History, KeepsUnlikeMachinesApart) {
  const ScratchFolder folder;
  BenchResult other_driver = sample_bench();
  other_driver.environment.driver = "driver 2";
  add_to_history(folder.path(), {"a", "2025-01-01"}, sample_bench());
  add_to_history(folder.path(), {"a", "2025-01-01"}, sample_bench());
  add_to_history(folder.path(), {"a", "2025-01-02"}, other_driver);
  add_to_history(folder.path(), {"a", "2025-01-03", "rack 2"}, sample_bench());
  add_to_history(folder.path(), {"a", "2025-01-04"}, sample_bench(2, 400));
  std::vector<std::size_t> runs;
  for (const MachineHistory& machine : read_history(folder.path()).machines)
    runs.push_back(machine.runs.size());
  EXPECT_THAT(runs, testing::ElementsAre(1, 1, 1, 2));
}

TEST(History, APluginIsOneSeriesHoweverItsPathWasTyped) {
  const ScratchFolder folder;
  for (const std::vector<std::string>& paths : {std::vector<std::string>{"./libmine.so"},
                                                {"/opt/libmine.so"},
                                                {"old/libmine.so", "new/libmine.so"}}) {
    BenchResult bench = sample_bench();
    bench.cases.resize(paths.size());
    for (std::size_t index = 0; index < paths.size(); ++index) bench.cases[index].id.cache = paths[index];
    add_to_history(folder.path(), {"a", "2025-01-01"}, bench);
  }
  const History history = read_history(folder.path());
  std::vector<std::size_t> lengths;
  for (const Trend& trend : history.machines.at(0).trends) lengths.push_back(trend.runs.size());
  EXPECT_THAT(lengths, testing::UnorderedElementsAre(2, 1, 1));
}

TEST(History, NamesAndSkipsDamagedFiles) {
  const ScratchFolder folder;
  const std::string whole = history_entry_json({"a", "2025-01-01"}, sample_bench());
  folder.write("a-cut.json", whole.substr(0, whole.size() / 2));
  folder.write("b-empty.json", "");
  folder.write("c-newer.json", R"({"schema": 99})");
  folder.write("d-other.json", "[1]");
  folder.write("e-timeless.json", history_entry_json({"a", "last night"}, sample_bench()));
  folder.write("whole.json", whole);
  const History history = read_history(folder.path());
  EXPECT_EQ(history.machines.at(0).runs.size(), 1);
  using testing::HasSubstr;
  EXPECT_THAT(history.skipped, testing::ElementsAre(HasSubstr("a-cut.json"), HasSubstr("b-empty.json"),
                                                    HasSubstr("c-newer.json"), HasSubstr("d-other.json"),
                                                    HasSubstr("e-timeless.json")));
}

TEST(History, SurvivesWritersThatRaceAndAreKilled) {
  const ScratchFolder folder;
  std::vector<pid_t> writers;
  for (int writer = 0; writer < 4; ++writer) {
    writers.push_back(fork());
    ASSERT_GE(writers.back(), 0);
    if (writers.back() != 0) continue;
    for (int run = 0; run < 1000; ++run) add_to_history(folder.path(), {"a", "2025-01-01"}, sample_bench());
    _exit(0);
  }
  const auto files = [&folder] {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  };
  for (int wait = 0; wait < 30'000 && files() < 40; ++wait) usleep(1000);
  for (const pid_t writer : writers) kill(writer, SIGKILL);
  for (const pid_t writer : writers) waitpid(writer, nullptr, 0);
  const History history = read_history(folder.path());
  EXPECT_THAT(history.skipped, testing::IsEmpty());
  EXPECT_GE(history.machines.at(0).runs.size(), 36);
}

}  // namespace
}  // namespace shadowbench
