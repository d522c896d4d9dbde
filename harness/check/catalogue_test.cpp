#include <array>

#include <gmock/gmock.h>

#include "check/faults/selftest.hpp"
#include "check/goldens/golden_store.hpp"
#include "check/selection.hpp"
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
    EXPECT_TRUE(caught && caught->by_promise == fault.breaks_promise) << fault.name;
  }
}

TEST(Catalogue, AFaultHidesTheInstancesOfBlocksTooFromEveryPolicy) {
  for (const auto& [name, scene, needs_bounds] : {std::tuple{"removals", "block-instance-count", false},
                                                  {"additions", "block-instance-count", false},
                                                  {"models", "shape-block", false},
                                                  {"new-bounds-only", "shape-block", true}}) {
    const std::array scenarios = {load_scenario(source_folder() / "scenes" / (std::string(scene) + ".json"))};
    std::vector<PlantedFault> faults;
    for (const std::string_view policy : CACHING_POLICIES) {
      if (needs_bounds && policy == "scene") continue;
      faults.emplace_back(*std::ranges::find(planted_faults(), name, &PlantedFault::name)).policy = policy;
    }
    for (const auto& [fault, caught] : run_selftest(test_graphics(), scenarios, faults).faults)
      EXPECT_TRUE(caught && caught->by_stale_texel) << name << " in " << fault.policy;
  }
}

TEST(Catalogue, CheckFailsUnderEachCookieFaultAndOffersNoGolden) {
  for (const auto& [name, scene] : {std::pair{"cookie-pixels", "cookie-new-pixels.json"},
                                    {"cookie-leak", "cookie-resize.json"},
                                    {"cookie-clear", "cookie-blinds.json"}}) {
    const ScratchFolder out;
    const CheckOptions options{.policies = {built_in_policy("scene")},
                               .fault = &*std::ranges::find(planted_faults(), name, &PlantedFault::name),
                               .out = out.path()};
    const CheckResult result = check_scenarios(
        test_graphics(), std::array{load_scenario(source_folder() / "scenes" / scene)}, options);
    const std::vector<Failure>& failures = result.scenarios.front().failures;
    EXPECT_GT(std::ranges::count(failures, "golden", &Failure::kind), 0) << name;
    for (const Failure& failure : failures) EXPECT_EQ(failure.approve, "") << name;
  }
}

TEST(Catalogue, EditsOnOddAndEvenFramesInARowAndAfterLongStills) {
  std::array<int, 2> by_parity{};
  int in_a_row = 0;
  std::uint32_t longest_still = 0;
  for (const auto& scenario : scenarios_in(source_folder() / "scenes")) {
    std::uint32_t last = 0;
    for (const Step& step : scenario->steps) {
      if (step.frame == 0 || step.summary.empty()) continue;
      ++by_parity.at(step.frame % 2);
      in_a_row += step.frame == last + 1 ? 1 : 0;
      longest_still = std::max(longest_still, step.frame - last - 1);
      last = step.frame;
    }
  }
  EXPECT_GT(2 * by_parity[1], by_parity[0]);
  EXPECT_GT(in_a_row, 100);
  EXPECT_GT(longest_still, 600U);
}

TEST(Catalogue, ExpectsSomethingOfEveryHandWrittenStep) {
  for (const auto& scenario : scenarios_in(source_folder() / "scenes")) {
    if (scenario->name.starts_with("seeded-")) continue;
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
