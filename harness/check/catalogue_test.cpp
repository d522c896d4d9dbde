#include <array>

#include <gmock/gmock.h>

#include "check/golden_store.hpp"
#include "check/selection.hpp"
#include "check/selftest.hpp"
#include "scene/load.hpp"
#include "testing/folders.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {
namespace {

std::vector<std::shared_ptr<const Scenario>> scenarios_in(const std::filesystem::path& folder) {
  std::vector<std::shared_ptr<const Scenario>> scenarios;
  for (const std::filesystem::path& file : scenario_files(std::array{folder}))
    scenarios.push_back(load_scenario(file));
  return scenarios;
}

void expect_folder_to_pass(const std::filesystem::path& folder) {
  const ScratchFolder out;
  const CheckOptions options{
      .policies = {built_in_policy("scene"), built_in_policy("precise"), built_in_policy("layered")},
      .recorders = {RecorderKind::direct, RecorderKind::indirect},
      .out = out.path()};
  for (const ScenarioResult& entry :
       check_scenarios(test_graphics(), scenarios_in(folder), options).scenarios) {
    for (const Failure& failure : entry.failures)
      ADD_FAILURE() << failure.message << "\n" << failure.reproduce;
  }
}

TEST(Catalogue, PassesUnderEveryCacheAndRecorder) {
  expect_folder_to_pass(source_folder() / "scenes");
}

TEST(Catalogue, ThePublicExamplesPassToo) {
  const std::filesystem::path folder = public_files() / "scenarios";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  expect_folder_to_pass(folder);
}

TEST(Catalogue, CatchesEveryPlantedFault) {
  const SelftestResult result =
      run_selftest(test_graphics(), scenarios_in(source_folder() / "scenes"), planted_faults());
  EXPECT_THAT(result.unsound, testing::IsEmpty());
  for (const auto& [fault, caught] : result.faults) {
    EXPECT_TRUE(caught && caught->by_stale_texel == fault.can_stale) << fault.name;
  }
}

TEST(Catalogue, ExpectsSomethingOfEveryStep) {
  for (const auto& scenario : scenarios_in(source_folder() / "scenes")) {
    for (const Step& step : scenario->steps) {
      EXPECT_TRUE(step.frame == 0 || step.expect.changes) << scenario->name << ", frame " << step.frame;
    }
  }
}

TEST(Catalogue, HasGoldensUnderTenMegabytesAndNoOrphans) {
  const std::filesystem::path folder = source_folder() / "golden";
  EXPECT_THAT(GoldenStore(folder).orphans(), testing::IsEmpty());
  std::uintmax_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  EXPECT_LT(bytes, 10'000'000);
}

}  // namespace
}  // namespace shadowbench
