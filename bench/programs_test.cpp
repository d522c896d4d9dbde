#include <gmock/gmock.h>

#include "io/json_reader.hpp"
#include "io/text.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

ProgramOutput run_program(const std::string& name, const std::string& words, const ScratchFolder& folder,
                          const std::string& before = "") {
  return run_shell(before + shell_word((build_folder() / "bench" / name).string()) +
                       " --benchmark_min_time=0.001 " + words,
                   folder.path());
}

TEST(BenchmarkPrograms, RecordCarriesCountersAndSuitsCompare) {
  const ScratchFolder folder;
  const ProgramOutput output = run_program(
      "record_benchmark",
      "--device llvmpipe --benchmark_filter='^still/(none/direct|bare_loop)/record/lights:4/meshes:200/' "
      "--benchmark_out=a.json",
      folder);
  ASSERT_EQ(output.exit_code, 0) << output.err;
  const JsonDocument document = JsonDocument::read(folder / "a.json");
  const std::vector<JsonValue> rows = document.root().at("benchmarks").items();
  ASSERT_EQ(rows.size(), 2);
  for (const JsonValue& row : rows) EXPECT_EQ(row.at("draws").number(), 4800);
  EXPECT_EQ(rows[1].at("faces").number(), 24);

  const ProgramOutput compared =
      run_shell("/usr/bin/python3 /usr/share/benchmark/compare.py benchmarks a.json a.json", folder.path());
  EXPECT_EQ(compared.exit_code, 0) << compared.err;
  EXPECT_THAT(compared.out, testing::HasSubstr("record/lights:4/meshes:200"));
}

TEST(BenchmarkPrograms, PoliciesAreFittedOverASweep) {
  const ProgramOutput output =
      run_program("policy_benchmark", "--benchmark_filter=^one_mover/precise/plan_by_lights", {});
  EXPECT_EQ(output.exit_code, 0) << output.err;
  EXPECT_THAT(output.out, testing::AllOf(testing::HasSubstr("lights:16/meshes:200"),
                                         testing::HasSubstr("_BigO"), testing::HasSubstr("policy_bytes=")));
}

TEST(BenchmarkPrograms, SweepMoversUnlessAnotherFlagIsNamed) {
  EXPECT_THAT(run_program("policy_benchmark", "--benchmark_list_tests", {}).out,
              testing::HasSubstr("movers=20/precise/plan"));
  const ProgramOutput output =
      run_program("policy_benchmark", "--sweep size=16,32 --point-lights 1 --cache none", {});
  EXPECT_EQ(output.exit_code, 0) << output.err;
  EXPECT_THAT(output.out, testing::AllOf(testing::ContainsRegex("size=16/none/plan[^\n]*texels=1.536k"),
                                         testing::ContainsRegex("size=32/none/plan[^\n]*texels=6.144k"),
                                         testing::Not(testing::HasSubstr("still/"))));
  EXPECT_EQ(run_program("policy_benchmark", "--meshes 8", {}).exit_code, 2);
}

TEST(BenchmarkPrograms, NeverExitWithZeroAfterAnError) {
  EXPECT_EQ(run_program("policy_benchmark", "--benchmark_filter=nothing", {}).exit_code, 2);
  EXPECT_EQ(run_program("policy_benchmark", "--benchmark_fliter=x", {}).exit_code, 2);
  EXPECT_EQ(
      run_program("record_benchmark", "", {}, "VK_DRIVER_FILES=absent VK_ICD_FILENAMES=absent ").exit_code,
      3);
#ifndef __SANITIZE_ADDRESS__
  const ProgramOutput starved = run_program(
      "policy_benchmark", "--benchmark_filter=^still/scene/plan/.*204800", {}, "ulimit -d 10000; ");
  EXPECT_EQ(starved.exit_code, 1);
  EXPECT_THAT(starved.err, testing::HasSubstr("still/scene/plan/lights:4/meshes:204800 failed"));
#endif
}

}  // namespace
}  // namespace shadowbench
