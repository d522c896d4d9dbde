// Plug-ins under each command that takes --cache.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

class PluginCommands : public testing::Test {
 protected:
  PluginCommands() {
    for (const auto& plugin : std::filesystem::directory_iterator(build_folder() / "plugins")) {
      create_symlink(plugin.path(), folder / plugin.path().filename());
    }
    create_symlink(build_folder() / "shadowbench", folder / "shadowbench");
    folder.write("one.json",
                 R"({"generate": {"meshes": 6, "point_lights": 1, "movers": 1, "size": 16}, "frames": 4})");
    folder.write("two.json",
                 R"({"generate": {"meshes": 6, "point_lights": 2, "movers": 1, "size": 16}, "frames": 4})");
  }

  /// Gives the JSON on standard output.
  nlohmann::json run(const std::string& environment, const std::string& arguments, int exit_code) {
    output = run_shell(fmt::format("{} ./shadowbench {} --device llvmpipe --json -", environment, arguments),
                       folder.path());
    EXPECT_EQ(output.exit_code, exit_code) << environment << "\n" << output.err;
    return nlohmann::json::parse(output.out);
  }

  ScratchFolder folder;
  ProgramOutput output;
};

constexpr const char* SMALL_BENCH = "bench --meshes 6 --size 16 --movers 1 --recorder indirect --record-only";

TEST_F(PluginCommands, ACrashFailsOnlyItsOwnScenarioAndPolicy) {
  const nlohmann::json result = run("FAULT=segfault FAULT_LIGHTS=1",
                                    "check one.json two.json --cache libfaulty.so,precise --validate", 1);
  std::vector<bool> passed;
  for (const auto& entry : result["scenarios"]) passed.push_back(entry["passed"].get<bool>());
  EXPECT_THAT(passed, testing::ElementsAre(false, true, true, true));
  EXPECT_EQ(result["scenarios"][0]["frames"].size(), 2U);
  EXPECT_THAT(output.err, testing::HasSubstr("crashed with signal 11 (Segmentation fault) on frame 2"));
}

TEST_F(PluginCommands, CheckNamesWhatIsWrongWithAPlanOrAnEnding) {
  const std::vector<std::pair<std::string, const char*>> faults = {
      {"plan-light", "names light 99"},    {"plan-face", "names face 6"},
      {"plan-rect", "leaves its face"},    {"plan-operation", "unknown operation 7"},
      {"plan-slot", "lists slot 1000000"}, {"destroy", "in shadow_cache_plugin_destroy"}};
  for (const auto& [fault, message] : faults) {
    run("FAULT=" + fault, "check one.json --cache ./libfaulty.so --explain", 1);
    EXPECT_THAT(output.err, testing::HasSubstr(message));
  }
}

TEST_F(PluginCommands, ResultsSayThatASunWasDrawnUncachedAndTimingsSpareItTheSheets) {
  folder.write("sun.json", R"({"frames": 3, "camera": {"size": [16, 9]},
      "generate": {"meshes": 6, "point_lights": 0, "suns": 1, "camera_speed": 0.5, "size": 16}})");
  const std::string flags = " sun.json --cache ./libcontents.so,precise,none --recorder indirect";
  const nlohmann::json entries = run("", "check --no-stir" + flags, 0)["scenarios"];
  EXPECT_THAT(output.err, testing::HasSubstr("libcontents.so does not declare views"));
  EXPECT_GT(entries[0]["uncached_views"], 4);
  EXPECT_FALSE(entries[1].contains("uncached_views"));
  const nlohmann::json rows = run("", "bench --seconds 0.01" + flags, 0)["results"];
  EXPECT_THAT(output.err, testing::HasSubstr("libcontents.so does not declare views"));
  EXPECT_EQ(rows[0]["uncached_views"], 4);
  EXPECT_EQ(rows[0]["draws"], rows[2]["draws"]);
}

TEST_F(PluginCommands, ACulpritThatDoesNotExistIsShownByItsNumber) {
  run("FAULT=plan-culprit", "check --meshes 6 --size 16 --frames 4 --cache ./libfaulty.so --explain", 0);
  EXPECT_THAT(output.err, testing::HasSubstr("instance 4294967295"));
}

TEST_F(PluginCommands, SoakShrinksACrashToAScenarioThatRepeatsIt) {
  const nlohmann::json failure = run("FAULT=segfault", "soak --cache ./libfaulty.so", 1)["failure"];
  EXPECT_EQ(failure["shrunk"]["frames"], 3);
  EXPECT_EQ(failure["shrunk"]["objects"], 0);
  EXPECT_EQ(failure["confirmed"], true);
  EXPECT_THAT(output.err, testing::HasSubstr("crashed with signal 11 (Segmentation fault) on frame 2"));
}

TEST_F(PluginCommands, BenchOutlivesAPluginInItsOwnProcess) {
  const std::vector<std::pair<std::string, const char*>> faults = {
      {"stack", "(Segmentation fault) on frame 2"},
      {"heap", "crashed with signal"},
      {"exit", "exit code 0 on frame 2"},
      {"hang --timeout 3", "hung for more than 3 s"},
      {"destroy", "in shadow_cache_plugin_destroy"},
      {"later --frames 1000", "(Aborted)"},
      {"plan-slot", "lists slot 1000000"}};
  for (const auto& [words, message] : faults) {
    const std::string fault = words.substr(0, words.find(' '));
    const nlohmann::json result = run("FAULT=" + fault,
                                      fmt::format("{} --seconds 0.01 --cache ./libfaulty.so,precise{}",
                                                  SMALL_BENCH, words.substr(fault.size())),
                                      1);
    ASSERT_EQ(result["results"].size(), 1U) << fault;
    EXPECT_EQ(result["results"][0]["cache"], "precise");
    EXPECT_THAT(result["errors"].dump(), testing::HasSubstr(message));
  }
}

TEST_F(PluginCommands, APluginThatFailsWithNothingBesideItIsStillReported) {
  for (const std::string fault : {"FAULT=segfault", "FAULT=status"}) {
    const nlohmann::json result = run(fault, fmt::format("{} --cache ./libfaulty.so", SMALL_BENCH), 1);
    EXPECT_EQ(result["results"].size(), 0U);
    EXPECT_THAT(result["errors"].dump(), testing::HasSubstr("on frame 2"));
    run(fault, "run one.json --meshes 6 --size 16 --cache ./libfaulty.so", 1);
  }
}

TEST_F(PluginCommands, WhatAPluginPrintsStaysOutOfTheJson) {
  for (const std::string& command :
       {std::string("check one.json"), fmt::format("{} --frames 4", SMALL_BENCH)}) {
    run("FAULT=print", command + " --cache ./libfaulty.so", 0);
    EXPECT_THAT(output.err, testing::HasSubstr("a word from the plug-in"));
  }
}

TEST_F(PluginCommands, RunWritesItsReportAroundAPluginThatCrashes) {
  run("FAULT=abort",
      "run one.json --meshes 6 --size 16 --frames 4 --recorder indirect --record-only --cache "
      "./libfaulty.so,./libprecise.so",
      1);
  const auto read = [this](const char* name) { return read_file(folder / "out" / name, 1U << 24); };
  const nlohmann::json bench = nlohmann::json::parse(read("bench.json"));
  EXPECT_EQ(bench["results"].size(), 5U);
  EXPECT_EQ(bench["errors"].size(), 5U);
  EXPECT_EQ(nlohmann::json::parse(read("check.json"))["scenarios"][1]["passed"], true);
  EXPECT_THAT(read("report.html"), testing::HasSubstr("crashed with signal 6"));
}

TEST_F(PluginCommands, EveryCommandSeesAPluginFailAsItIsDestroyed) {
  run("", "gate one.json --baseline base.json --save --counters-only --cache ./libfaulty.so", 0);
  for (const std::string command :
       {"soak --frames 5 --size 8", "render one.json", "check one.json --blind pixels",
        "gate one.json --baseline base.json", "gate one.json --baseline new.json --save",
        "gate one.json --against precise --budget 10000"}) {
    for (const char* fault : {"destroy", "destroy-exit"}) {
      output = run_shell(
          fmt::format(
              "FAULT={} ./shadowbench {} --cache ./libfaulty.so --recorder indirect --device llvmpipe", fault,
              command),
          folder.path());
      EXPECT_EQ(output.exit_code, 1) << fault << ": " << command;
      EXPECT_THAT(output.out + output.err, testing::HasSubstr("destroy")) << fault << ": " << command;
    }
  }
  run("FAULT=destroy-hang", "soak --frames 5 --size 8 --cache ./libfaulty.so --timeout 2 --shrink-seconds 0",
      1);
  EXPECT_THAT(output.err, testing::HasSubstr("(--timeout) in shadow_cache_plugin_destroy"));
}

TEST_F(PluginCommands, ExpectationsAndBudgetsApplyHoweverThePathIsTyped) {
  folder.write("still.json", R"({"generate": {"meshes": 6, "point_lights": 1, "size": 16},
      "steps": [{"frame": 1, "expect": {"redrawn": {"./libprecise.so": ["point_0"]}}}]})");
  run("", "gate one.json --baseline base.json --save --counters-only --cache ./libprecise.so", 0);
  for (const std::string typed : {"libprecise.so", "\"$PWD\"/libprecise.so", ".//libprecise.so"}) {
    run("", "check still.json --cache " + typed, 1);
    EXPECT_THAT(output.err, testing::HasSubstr("to redraw \"point_0\", but it redrew nothing"));
    const nlohmann::json cases = run("", "gate --baseline base.json --cache precise," + typed, 0)["cases"];
    EXPECT_EQ(cases.back()["verdict"], "pass") << typed;
  }
  output =
      run_shell("./shadowbench check still.json --device llvmpipe --cache ./libcontents.so", folder.path());
  EXPECT_THAT(output.err, testing::HasSubstr("expect.redrawn for \"./libprecise.so\" is not judged"));
  EXPECT_EQ(
      run("", "gate --baseline base.json --save --counters-only --cache libprecise.so", 0)["budgets"].size(),
      2U);
}

TEST_F(PluginCommands, AKilledCommandLeavesNoProcessBehind) {
  // A shell that does not exec stands between the gate and its side.
  permissions(folder.write("wrapper", "#!/bin/sh\n./shadowbench \"$@\"\nexit\n"),
              std::filesystem::perms::owner_all);
  for (const char* command :
       {"gate one.json --cache ./libfaulty.so --against precise",
        "gate one.json --cache precise --against ./wrapper --against-cache ./libfaulty.so",
        "gate one.json --cache ./libfaulty.so --baseline base.json --save",
        "check one.json --cache ./libfaulty.so"}) {
    output = run_shell(fmt::format(R"sh(rm -f hung
        FAULT=hang FAULT_LOG=hung ./shadowbench {} --device llvmpipe &
        for try in $(seq 3000); do [ -s hung ] || sleep 0.01; done
        kill -KILL $!
        [ -s hung ] || exit 2
        running() {{ grep -q . "/proc/$(cat hung)/cmdline"; }}
        for try in $(seq 500); do running || exit 0; sleep 0.01; done
        kill -KILL "$(cat hung)"; exit 1)sh",
                                   command),
                       folder.path());
    EXPECT_EQ(output.exit_code, 0) << command;
  }
}

TEST_F(PluginCommands, GateHoldsOnePluginAgainstAnother) {
  const std::string gate =
      "gate one.json --recorder indirect --against ./libprecise.so --cache ./libfaulty.so";
  run("", gate + " --budget 10000", 0);
  run("FAULT=abort", gate, 1);
  EXPECT_THAT(output.err, testing::HasSubstr("libfaulty.so was killed by signal 6"));
}

constexpr const char* BUSY_CHECK = "check --meshes 12 --point-lights 2 --movers 12 --size 16 --frames 4";

TEST_F(PluginCommands, OneWithABudgetIsHeldToIt) {
  const nlohmann::json result =
      run("",
          std::string(BUSY_CHECK) +
              " --cache libbudget.so,libcontents.so --budget-faces 2 --max-age 5 --validate",
          0);
  const nlohmann::json& budgeted = result["scenarios"][0];
  EXPECT_GT(budgeted["worst_age"], 0);
  EXPECT_TRUE(budgeted["frames"][0]["spent"]["overran"]);
  EXPECT_EQ(budgeted["frames"][1]["spent"]["faces"], 2);
  EXPECT_EQ(result["scenarios"][1]["ignores_budget"], true);

  const nlohmann::json faulty =
      run("",
          std::string(BUSY_CHECK) +
              " --cache libbudget.so --budget-faces 2 --max-age 5 --blind budget-overspends",
          1);
  EXPECT_THAT(faulty["scenarios"][0]["failures"][0]["message"].get<std::string>(),
              testing::HasSubstr("overspends: it uses 4 of 2 faces"));
}

TEST_F(PluginCommands, OneWithItsOwnAllocatorGetsATwinWithItsTiles) {
  const std::string check = std::string(BUSY_CHECK) + " --atlas-size 128 --cache libshelves.so --validate";
  EXPECT_EQ(run("", check, 0)["scenarios"][0]["frames"][0]["tiles"].size(), 2U);
  EXPECT_EQ(run("", check + " --blind models", 1)["scenarios"][0]["failures"][0]["kind"], "stale");
}

TEST_F(PluginCommands, ASweepOverTheBudgetPlotsTheDearestFramesAgainstAge) {
  const nlohmann::json result = run("",
                                    "bench --meshes 12 --point-lights 1 --movers 12 --size 16 --frames 8 "
                                    "--cache precise --recorder indirect "
                                    "--max-age 6 --sweep budget-faces=1,none --out swept",
                                    0);
  EXPECT_EQ(result["results"][0]["p99"]["faces"], 1);
  EXPECT_GT(result["results"][0]["mean_age"], 1);
  EXPECT_GT(result["results"][1]["p99"]["faces"], 2);
  EXPECT_EQ(result["results"][1]["worst_age"], 0);
  folder.write("swept.json", result.dump());
  ASSERT_EQ(run_shell("./shadowbench report swept.json --out page", folder.path()).exit_code, 0);
  EXPECT_THAT(read_file(folder / "page/report.html", 1U << 24U),
              testing::HasSubstr("The dearest frames against age"));
}

}  // namespace
}  // namespace shadowbench
