// Verdicts here rest on margins of several times, so that no machine's noise can turn them.
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

class GateCommand : public testing::Test {
 protected:
  ProgramOutput gate(const std::string& words) const {
    return run_shell(program + " gate --device llvmpipe " + words, folder.path());
  }
  void expect(const std::string& words, int exit_code, const std::string& said) const {
    const ProgramOutput output = gate(words);
    EXPECT_EQ(output.exit_code, exit_code) << words << "\n" << output.out << output.err;
    EXPECT_THAT(output.out + output.err, testing::HasSubstr(said)) << words;
  }
  /// Another build, as far as the gate can tell: this one with more flags.
  void write_wrapper(const std::string& name, const std::string& flags) const {
    permissions(folder.write(name, "#!/bin/sh\nexec " + program + " \"$@\" " + flags + "\n"),
                std::filesystem::perms::owner_all);
  }
  void edit_baseline(const std::string& old_text, const std::string& new_text) const {
    std::string text = read_file(folder / "base.json", 1U << 20U);
    folder.write("edited.json", text.replace(text.find(old_text), old_text.size(), new_text));
  }

  const ScratchFolder folder;
  const std::string program = shell_word((build_folder() / "shadowbench").string());
  const std::string small = " --meshes 40 --point-lights 1 --size 16 --recorder direct ";
};

TEST_F(GateCommand, CatchesAddedWorkInOneCaseAndPassesAnotherOnItsOwnBudget) {
  write_wrapper("old build", "");
  const ProgramOutput output = gate(
      "--against 'old build' --cache none --filter still,all_moving --add-work 300 --budget 'still/*=2000%' "
      "--json -" +
      small);
  ASSERT_EQ(output.exit_code, 1) << output.err;
  const JsonDocument document(output.out, "standard output");
  const std::vector<JsonValue> cases = document.root().at("cases").items();
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0].at("verdict").text(), "pass");
  EXPECT_EQ(cases[1].at("name").text(), "all_moving/none/direct");
  EXPECT_EQ(cases[1].at("verdict").text(), "slower");
  EXPECT_GT(cases[1].at("low").number(), 1.05);
}

TEST_F(GateCommand, ComparesTwoPoliciesLikeTwoBuilds) {
  expect("--cache scene --against none --filter still" + small, 0, "Passed against none: 1 pass");
  expect("--cache none --against " + program + " --against-cache scene --time-limit 0.001 --filter still" +
             small,
         4, "UNDECIDED");
}

TEST_F(GateCommand, JudgesAScriptOverWholePassesAndAReleasedBudgetOverItsFirstFrames) {
  folder.write("late.json", R"({"frames": 81, "atlas": {"point_size": 8},
    "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
    "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
    "steps": [{"frame": 70, "patch": {"objects": {"crate": {"position": [0, 0, 3]}}}}]})");
  const std::string cases = " --cache scene --recorder direct ";
  expect("late.json --against none --time-limit 0.001" + cases, 4, "late/scene/direct, dearest frame");

  expect("late.json --baseline base.json --save --counters-only" + cases, 0, "Saved");
  edit_baseline(R"("faces": 0.075)", R"("faces": 0)");
  expect("--baseline edited.json" + cases, 1, "faces rose from 0 to 0.075");
  edit_baseline(R"("whole_script": true)", R"("whole_script": false)");
  expect("--baseline edited.json" + cases, 0, "faces fell from 0.075 to 0");
}

TEST_F(GateCommand, RefusesComparisonsThatMakeNoSense) {
  write_wrapper("other-scene", "--seed 2");
  write_wrapper("validating", "--validate");
  expect("--against other-scene" + small, 2, "different scenes");
  expect("--against validating" + small, 2, "validation settings differ");
  expect("--against " + program + " --filter nothing" + small, 2, "no case");
  expect("--against ./absent" + small, 2, "./absent: cannot start");
  expect("--against " + program + " --meshes 20000 --point-lights 32 --size 16 --movers 0", 2,
         "(3840000 a frame");
  expect("--against none", 2, "--cache must name");
  expect("--against none --cache none --budget 1,5", 2, "--budget");
  expect("", 2, "gate needs");
}

TEST_F(GateCommand, HoldsCountersToTheirBudgetsExactly) {
  expect("--baseline base.json --save --counters-only --cache none --frames 4" + small, 0, "5 cases");
  const std::string listed = " --cache none --recorder direct";
  expect("--baseline base.json" + listed, 0, "5 pass");
  expect("--baseline base.json --seed 2" + listed, 2, "another scene");
  edit_baseline("\"draws\": 240", "\"draws\": 239.0 /* by hand */");
  expect("--baseline edited.json" + listed, 1, "draws rose from 239 to 240");
  edit_baseline("\"cache\": \"none\"", "\"cache\": \"retired\"");
  expect("--baseline edited.json --filter still", 1, "1 vanished");
  edit_baseline("\"frames\"", "\"frmaes\": 1, \"frames\"");
  expect("--baseline edited.json", 2, "did you mean \"frames\"");
  edit_baseline("--meshes", "--mashes");
  expect("--baseline edited.json", 2, "edited.json: scene_flags");
}

TEST_F(GateCommand, ATenthMovingIsGatedAndASideOrBaselineWithoutItStillGates) {
  const std::string listed = " --cache none --recorder direct";
  expect("--against " + program + " --cache none --filter 4_movers --add-work 300" + small, 1, "1 slower");
  // Version 0.1.0 passes over the lines that it does not know, and numbers the rest from 0.
  const ProgramOutput offer = gate("--serve 1 --cache none </dev/null" + small);
  EXPECT_THAT(offer.out,
              testing::ContainsRegex("\ncase\tall_moving[^\n]*\nlater-case\t4_movers[^\n]*\nready"));
  permissions(folder.write("old", "#!/bin/sh\n" + program + " \"$@\" | sed -u /^later-case/d\n"),
              std::filesystem::perms::owner_all);
  expect("--against old --cache none --filter still,4_movers --budget 900" + small, 0, "1 added, 1 pass");

  expect("--save base.json --counters-only --cache none --frames 4 --filter still,one_,all_" + small, 0,
         "4 cases");
  expect("--baseline base.json" + listed, 0, "1 added, 4 pass");
}

TEST_F(GateCommand, ASceneWithBlocksKeepsAMeshStillForEach) {
  expect("--save base.json --counters-only --cache none --frames 2 --blocks 3" + small, 0, "5 cases");
  expect("--baseline base.json --cache none --recorder direct", 0, "37_movers");
}

TEST_F(GateCommand, SpeedUpsAreJudgedOnlyWhereTheyWereSaved) {
  const std::string one_case = " --cache scene --recorder direct --filter still";
  expect("--save base.json --meshes 40 --size 16 --frames 4" + one_case, 0, "1 case");
  edit_baseline("\"least_speedup\": ", "\"least_speedup\": 1000");
  expect("--baseline edited.json" + one_case, 1, "is under its floor");
  edit_baseline("llvmpipe", "another device");
  expect("--save edited.json --cache precise --recorder direct --filter still", 2, "the devices differ");
  expect("--baseline edited.json" + one_case, 4, "the devices differ");
  expect("--baseline edited.json --counters-only" + one_case, 0, "1 pass");
}

TEST_F(GateCommand, ABaselineFindsItsSceneFromAnotherFolderAndNeverOverwritesOne) {
  const std::string scene = R"({"generate": {"meshes": 8, "point_lights": 1, "size": 16}})";
  folder.write("project/a level.json", scene);
  expect("'project/a level.json' --baseline project/ci/base.json --save --counters-only --cache none", 0,
         "2 cases");
  rename(folder / "project", folder / "moved");
  expect("--baseline moved/ci/base.json --cache none", 0, "2 pass");
  expect("--save 'moved/a level.json'", 2, "a level.json");
  expect("--baseline 'moved/a level.json' --save", 2, "replaces only a sound baseline");
  EXPECT_EQ(read_file(folder / "moved/a level.json", 1000), scene);

  std::filesystem::create_symlink("moved/ci/base.json", folder / "link.json");
  expect("'moved/a level.json' --baseline link.json --save --counters-only --cache none,scene", 0, "4 cases");
  EXPECT_TRUE(is_symlink(folder / "link.json"));
  for (const std::string file : {"link.json", "moved/ci/base.json"})
    expect("--cache none,scene --baseline " + file, 0, "4 pass");
  expect("--baseline link.json --json moved/ci/base.json", 2, "is a baseline");
}

TEST_F(GateCommand, SavingSomeCasesKeepsTheOthers) {
  expect("--baseline base.json --save --counters-only --meshes 8 --size 16 --frames 4", 0, "32 cases");
  const std::string whole = read_file(folder / "base.json", 1U << 20U);
  const std::string save = "--baseline edited.json --save --counters-only ";
  for (const std::string part : {"--filter still/none/direct", "--cache none", "--recorder direct"}) {
    edit_baseline("\"draws\": 192", "\"draws\": 1");
    expect(save + part, 0, ", and kept ");
    EXPECT_EQ(read_file(folder / "edited.json", 1U << 20U), whole) << part;
  }
  expect(save + "--cache none --meshes 9 --size 16 --frames 4", 2, "saved on another scene");
  expect(save + "--cache none --meshes 8 --size 16 --frames 5", 2, "saved over 4 frames");
  expect(save + "--filter still,all_movng", 2, "did you mean \"all_moving\"");
  EXPECT_EQ(read_file(folder / "edited.json", 1U << 20U), whole);
  expect(save + "--meshes 8 --size 16 --frames 4 --movers 1", 0, "Dropped the budget of still/none/direct");
}

TEST_F(GateCommand, NoNameInAFilterOrABaselineAppliesToNothing) {
  const std::string listed = " --cache precise --recorder direct";
  expect("--baseline base.json --save --counters-only --cache precise --frames 4" + small, 0, "5 cases");
  expect("--baseline base.json --filter still,one_movr" + listed, 2, "'one_movr' matches no case");
  for (const auto& [name, typed, code, said] : {std::tuple{"precise", "Precise", 0, "5 pass"},
                                                {"direct", "DIRECT", 0, "5 pass"},
                                                {"still", "Still", 0, "5 pass"},
                                                {"precise", "presice", 2, "budgets[0].cache: unknown cache"},
                                                {"direct", "dirct", 2, "budgets[0].recorder"},
                                                {"still", "stil", 2, "budgets[0].workload"},
                                                {"precise", "retired", 1, "1 vanished"}}) {
    edit_baseline(in_quotes(name), in_quotes(typed));
    expect("--baseline edited.json" + listed, code, said);
  }
}

TEST_F(GateCommand, CalibrationReportsItsTrials) {
  const ProgramOutput output =
      gate("--calibrate --trials 1 --budget 100 --add-work 900 --time-limit 100 --json -" + small);
  ASSERT_EQ(output.exit_code, 0) << output.err;
  const JsonDocument document(output.out, "standard output");
  EXPECT_EQ(document.root().at("false_alarm_rate").number(), 0);
  EXPECT_EQ(document.root().at("smallest_detected").number(), 9);
}

}  // namespace
}  // namespace shadowbench
