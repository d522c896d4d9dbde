// The commands with --engine, as a user runs them, against the reference adapter and its planted faults.
#include <sys/types.h>
#include <csignal>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::Not;
using CommandWords = std::vector<std::string>;

/// Whether a command ended with this code, and said each of these on either stream.
testing::AssertionResult said(const ProgramOutput& output, int code, const CommandWords& phrases = {}) {
  const std::string all = output.out + output.err;
  const auto is_there = [&all](const std::string& phrase) { return all.find(phrase) != std::string::npos; };
  if (output.exit_code == code && std::ranges::all_of(phrases, is_there)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit code " << output.exit_code << ":\n" << all;
}

class InEngine : public testing::Test {
 protected:
  /// It has no floor and no camera. The crate moves on frame 1, hides on 2 and comes back on 4.
  InEngine() {
    folder.write("porch.json", R"({"atlas": {"point_size": 16}, "frames": 5,
      "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
      "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
      "steps": [{"frame": 1, "patch": {"objects": {"crate": {"position": [0, 0, 3]}}}},
                {"frame": 2, "patch": {"objects": {"crate": {"visible": false}}}},
                {"frame": 4, "patch": {"objects": {"crate": {"visible": true}}}}]})");
  }

  static std::string reference() { return build_folder() / "reference_engine"; }

  ProgramOutput run(CommandWords words, const CommandWords& faults = {},
                    const std::string& engine = reference()) {
    words.insert(words.end(), {"--engine", engine, "--device", "llvmpipe"});
    for (const std::string& fault : faults) words.insert(words.end(), {"--engine-arg", fault});
    return run_shadowbench(words, folder);
  }

  ProgramOutput check(const CommandWords& faults, CommandWords flags = {}) {
    flags.insert(flags.begin(), {"check", "porch.json"});
    return run(flags, faults);
  }

  /// Checks the porch with a bash script as the adapter.
  ProgramOutput check_with(std::string_view script, const std::string& timeout = "60") {
    const std::filesystem::path file = folder.write("adapter", fmt::format("#!/bin/bash\n{}\n", script));
    permissions(file, std::filesystem::perms::owner_all);
    return run({"check", "porch.json", "--timeout", timeout}, {}, "./adapter");
  }

  ProgramOutput reproduce(const ProgramOutput& failed) {
    const std::string label = "reproduce   ";
    const std::size_t start = failed.out.find(label) + label.size();
    return run_shell(failed.out.substr(start, failed.out.find('\n', start) - start), folder.path());
  }

  std::string contents(const std::string& file) { return read_file(folder / file, 1U << 22U); }

  ScratchFolder folder;
};

TEST_F(InEngine, ARightEnginePassesAndOneThatCastsNothingIsUntested) {
  EXPECT_TRUE(said(check({}, {"--validate"}), 0, {"ok    porch", "3 of the 3 steps", "in Reference 1"}));
  EXPECT_TRUE(said(check({"no-shadows"}), 4, {"untested  porch", "0 of the 3 steps"}));
  EXPECT_TRUE(said(check({"ignore-visible"}), 1, {"differs from a newly built scene"}));
}

TEST_F(InEngine, EachStaleStepFailsWithItsFaceAndACommand) {
  const ProgramOutput failed = check({"objects.visible"}, {"--out", "out"});
  EXPECT_TRUE(said(
      failed, 1, {"porch: frame 2, ", "is stale in light \"lamp\" +z", "objects.crate.visible", "frame 4"}));
  EXPECT_TRUE(exists(folder / "out/failures/porch/engine/2-receivers.difference.png"));
  const JsonDocument result = JsonDocument::read(folder / "out/check.json");
  const std::vector<JsonValue> frames = result.root().at("scenarios").items().at(0).at("frames").items();
  EXPECT_TRUE(frames.at(1).at("stale").members().empty());
  EXPECT_EQ(frames.at(2).at("stale").at("lamp").items().at(0).text(), "+z");
  EXPECT_EQ(result.root().at("engine").at("name").text(), "Reference");

  EXPECT_TRUE(said(run_shadowbench({"report", "out", "--out", "page"}, folder), 1));
  EXPECT_THAT(contents("page/junit.xml"), HasSubstr("<failure message=\"porch: frame 2"));
  EXPECT_THAT(contents("page/report.html"), HasSubstr(">Stale after hiding<"));
  EXPECT_TRUE(said(reproduce(failed), 1, {"porch: frame 2, "}));
}

TEST_F(InEngine, StaleBoundsShowOnlyAgainstANewScene) {
  EXPECT_TRUE(said(run({"check", "--filter", "shape-vertices"}, {"stale-bounds"}), 1,
                   {"frame 4, ", "newly built scene"}));
}

TEST_F(InEngine, ANewSceneTellsAFaintFaultFromAnotherAtlasSlot) {
  folder.write("porch.json", R"({"atlas": {"point_size": 16},
      "meshes": {"sail": {"positions": [0, 0, 0, 0, 0.2, 0, 0, 0, 0.2]}},
      "objects": {"boat": {"mesh": "sail", "position": [3, 0, 0]}},
      "lights": {"torch": {"type": "point", "position": [0, 1, 0], "range": 10},
                 "lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
      "steps": [{"frame": 1, "patch": {"lights": {"torch": null}}},
                {"frame": 2, "patch": {"meshes": {"sail": {"positions": [0, 0, 0, 0, 2, 0, 0, 0, 2]}}}},
                {"frame": 3, "patch": {"lights": {"lamp": {"position": [0, 1, 1]}}}}]})");
  EXPECT_TRUE(said(check({"faint", "slots"}), 0, {"ok    porch"}));
  EXPECT_TRUE(said(check({"faint", "slots", "stale-bounds"}), 1, {"frame 2, ", "newly built scene"}));
  EXPECT_TRUE(said(check({"faint", "slots", "ignore-position"}), 1, {"frame 3, ", "newly built scene"}));
}

TEST_F(InEngine, ADeadInvalidateIsRefused) {
  EXPECT_TRUE(
      said(check({"dead-invalidate", "objects.visible"}), 1, {"no shadow again after \"invalidate\""}));
}

TEST_F(InEngine, WhatTheAdapterLacksIsSkippedByName) {
  folder.write("day.json", R"({"camera": {"position": [0, 2, 5], "target": [0, 0, 0]},
      "lights": {"sun": {"type": "directional", "size": 16}}})");
  EXPECT_TRUE(said(check({"lack-visible"}, {"day.json"}), 4,
                   {"skipped  porch: the adapter lacks visible", "skipped  day: the adapter lacks suns"}));
}

TEST_F(InEngine, KnownFailuresPassAndNewOnesDoNot) {
  EXPECT_TRUE(said(check({"objects.visible"}, {"--save-known-failures", "known.json"}), 1));
  EXPECT_THAT(contents("known.json"), HasSubstr(R"({"scenario": "porch", "frames": [2, 4], )"));
  const CommandWords known = {"--known-failures", "known.json"};
  EXPECT_TRUE(said(check({"objects.visible"}, known), 0, {"known porch", "known failure on frames 2, 4"}));
  EXPECT_TRUE(said(check({"objects.visible", "objects.matrix"}, known), 1, {"porch: frame 1, "}));
  EXPECT_TRUE(said(check({}, known), 0, {"now passes on frames 2, 4"}));
  EXPECT_THAT(check({"no-shadows"}, known).out, Not(HasSubstr("now passes")));

  folder.write("known.json", R"({"version": 2})");
  EXPECT_TRUE(said(check({}, known), 2, {"known.json: version"}));
  EXPECT_TRUE(said(check({}, {"--save-known-failures", "porch.json"}), 2, {"porch.json"}));
  EXPECT_TRUE(
      said(run_shadowbench({"check", "--known-failures", "known.json"}, folder), 2, {"needs --engine"}));
}

TEST_F(InEngine, MaxAgeForgivesALateEngineAndNotALostUpdate) {
  EXPECT_TRUE(said(check({"late"}), 1, {"late by 2 frames"}));
  EXPECT_TRUE(said(check({"late"}, {"--max-age", "2"}), 0, {"worst age 2 of 2"}));
  EXPECT_TRUE(
      said(check({"late"}, {"--max-age", "1"}), 1, {"later than --max-age 1", "after frame 1's edit"}));
  EXPECT_TRUE(said(check({"objects.visible"}, {"--max-age", "2", "--frames", "3"}), 1, {"porch: frame 4, "}));
}

TEST_F(InEngine, AStillSceneIsStirredAndAFailureShrinks) {
  folder.write("still.json", R"({"atlas": {"point_size": 16, "spot_size": 16},
      "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
      "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}}})");
  const ProgramOutput failed =
      run({"check", "still.json"}, {"objects.visible", "lack-layers", "lack-blocks"});
  EXPECT_TRUE(said(failed, 1, {"saved as"}));
  EXPECT_TRUE(said(reproduce(failed), 1, {"frame 1, ", "visible"}));
}

TEST_F(InEngine, SoakPassesOrShrinksToOneCaster) {
  const CommandWords soak = {"soak", "--size", "16", "--frames", "40", "--edits", "hiding,moves"};
  EXPECT_TRUE(said(run(soak), 0, {"40 frames", "no stale shadow"}));
  EXPECT_TRUE(said(run(soak, {"no-shadows"}), 4));
  const ProgramOutput failed = run(soak, {"objects.visible"});
  EXPECT_TRUE(said(failed, 1, {"(1 object, 1 step, 2 frames)"}));
  EXPECT_TRUE(said(reproduce(failed), 1, {"is stale"}));
}

TEST_F(InEngine, BenchCountsDrawsBesideThePolicies) {
  const ProgramOutput output = run({"bench", "porch.json", "--json", "-"});
  ASSERT_TRUE(said(output, 0, {"not measured"}));
  const JsonDocument result(output.out, "result");
  std::vector<double> draws;
  for (const JsonValue& row : result.root().at("results").items()) draws.push_back(row.at("draws").number());
  // Over four frames, the crate is drawn when it moves and when it comes back.
  EXPECT_THAT(draws, testing::Each(0.5));
  EXPECT_EQ(draws.size(), 4);
  EXPECT_TRUE(said(run({"bench", "porch.json", "--out", "out"}, {"objects.visible"}), 1, {"is stale"}));
  EXPECT_TRUE(said(run_shadowbench({"report", "out", "--out", "page"}, folder), 1, {"is stale"}));
}

TEST_F(InEngine, SelftestJudgesTheAdapterAndNotTheEngine) {
  EXPECT_TRUE(said(run({"selftest"}, {"objects.visible", "lack-wrap"}), 0,
                   {"ok    edit: visible", "skipped  edit: wrap"}));
  EXPECT_TRUE(said(run({"selftest"}, {"ignore-uv_scale"}), 1, {"FAIL  edit: uv_scale"}));
  for (const auto& [fault, failing] : {std::pair{"upside-down", "receivers"},
                                       {"no-shadows", "a shadow"},
                                       {"dead-invalidate", "invalidate"},
                                       {"eager", "only changed fields"}}) {
    EXPECT_TRUE(said(run({"selftest"}, {fault}), 1, {fmt::format("FAIL  {}: ", failing)}));
  }
}

TEST_F(InEngine, AnAdapterThatBreaksIsNamedWithItsLog) {
  EXPECT_TRUE(said(check({"crash"}), 1, {"frame 1, ", "killed by signal 6", "| the toy engine gives up"}));
  EXPECT_TRUE(said(check({"nonsense"}), 1, {"gave a wrong answer to \"draw\"", "a fine day"}));
  EXPECT_TRUE(said(check({"wrong-size"}), 1, {"160 by 129, and 160 by 128 was asked for"}));
  EXPECT_TRUE(
      said(check_with("echo no licence; exit 7"), 2, {"exit code 7 before it connected", "| no licence"}));
  EXPECT_TRUE(said(run({"check", "porch.json"}, {}, "./porch.json"), 2, {"cannot be started"}));
  EXPECT_TRUE(said(run({"check", "porch.json"}, {}, "godto"), 2, {"did you mean \"godot\""}));
  EXPECT_TRUE(said(check_with(R"(exec 3<>/dev/tcp/127.0.0.1/$SHADOWBENCH_PORT; echo $SHADOWBENCH_TOKEN >&3
      read -r <&3; echo '{"exchange": 2}' >&3; read -r <&3)"),
                   2, {"exchange"}));
}

TEST_F(InEngine, AHungAdapterLeavesNoProcessOrFolder) {
  const ProgramOutput output = check_with(
      fmt::format("setsid sleep 600 & echo $! $$ $TMPDIR >started; exec {} hang", shell_word(reference())),
      "4");
  EXPECT_TRUE(said(output, 1, {"hung on \"draw\""}));
  pid_t helper = 0;
  pid_t adapter = 0;
  std::string scratch;
  std::istringstream(contents("started")) >> helper >> adapter >> scratch;
  ASSERT_GT(adapter, 0);
  EXPECT_NE(kill(helper, 0), 0);
  EXPECT_NE(kill(adapter, 0), 0);
  EXPECT_FALSE(std::filesystem::exists(scratch));
}

TEST_F(InEngine, TheSocketIsOnLoopbackAndTakesOnlyTheToken) {
  const std::string callers =
      R"sh(grep ":$(printf %04X $SHADOWBENCH_PORT) 00000000:0000 0A" /proc/net/tcp >listening
      exec 3<>/dev/tcp/127.0.0.1/$SHADOWBENCH_PORT 4<>/dev/tcp/127.0.0.1/$SHADOWBENCH_PORT
      echo 00000000000000000000000000000000 >&4; cat <&4 >told; exec )sh";
  EXPECT_TRUE(said(check_with(callers + shell_word(reference())), 0, {"ok    porch"}));
  EXPECT_THAT(contents("listening"), HasSubstr(" 0100007F:"));
  EXPECT_EQ(contents("told"), "");
}

TEST_F(InEngine, AMissingGodotIsNamedWithItsPackage) {
  EXPECT_TRUE(said(run_shadowbench({"check", "porch.json", "--engine", "godot"}, folder, "GODOT=./absent"), 2,
                   {"apt-get install godot3-runner"}));
}

TEST_F(InEngine, GodotPassesAMoveAndFailsACutoff) {
  if (run_shell("command -v godot3-runner", folder.path()).exit_code != 0)
    GTEST_SKIP() << "godot3-runner is missing";
  const ProgramOutput output = run({"check", "--filter", "caster-moves", "--filter", "alpha-cutoff",
                                    "--filter", "caster-hides", "--filter", "light-point-moves"},
                                   {}, "godot");
  EXPECT_TRUE(said(
      output, 1, {"ok    caster-moves", "ok    light-point-moves", "alpha-cutoff: frame 2, godot is stale"}));
  EXPECT_THAT(output.out, Not(HasSubstr("untested")));
  if (output.out.find("in Godot 3.2.3") != std::string::npos) {
    EXPECT_THAT(output.out, HasSubstr("caster-hides: frame 2, godot is stale"));
  }
  EXPECT_TRUE(exists(folder / "out/failures/alpha-cutoff/engine/2-stale-beside-correct.png"));
}

}  // namespace
}  // namespace shadowbench
