// What every command shares: help, flags, exit codes and the choice of a device.
#include <gmock/gmock.h>

#include "testing/program.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;

TEST(Program, EveryCommandHasHelpWithAnExample) {
  const ScratchFolder folder;
  const std::string overview = run_shadowbench({"--help"}, folder).out;
  for (const std::string name : {"run", "bench", "check", "approve", "render", "diff", "soak", "selftest",
                                 "gate", "report", "devices"}) {
    EXPECT_THAT(overview, HasSubstr("shadowbench " + name));
    const ProgramOutput help = run_shadowbench({name, "--help"}, folder);
    EXPECT_EQ(help.exit_code, 0) << name;
    EXPECT_THAT(help.out, HasSubstr("Example:\n  shadowbench " + name));
    EXPECT_LE(std::ranges::count(help.out, '\n'), 48) << name << ": more than two screens of 24 lines";
  }
  EXPECT_THAT(run_shadowbench({"--version"}, folder).out, testing::MatchesRegex("shadowbench [0-9.]+\n"));
}

TEST(Program, HelpLeadsToTheFlagsOfGeneratedScenes) {
  const ScratchFolder folder;
  EXPECT_THAT(run_shadowbench({"check", "--help"}, folder).out,
              testing::AllOf(HasSubstr("shadowbench help scenes"), HasSubstr("--size N"),
                             testing::Not(HasSubstr("--sun-speed"))));
  EXPECT_THAT(run_shadowbench({"help", "scenes"}, folder).out,
              testing::AllOf(HasSubstr("--sun-speed X"), HasSubstr("--preset NAME")));
  EXPECT_THAT(run_shadowbench({"soak", "--help"}, folder).out,
              testing::AllOf(HasSubstr("--seed N"), testing::Not(HasSubstr("help scenes"))));
}

TEST(Program, HelpLeadsToTheListOfFaults) {
  const ScratchFolder folder;
  const std::string help = run_shadowbench({"check", "--help"}, folder).out;
  const std::string list = run_shadowbench({"selftest", "--list"}, folder).out;
  for (const std::string fault : {"models", "materials", "pixels"}) {
    EXPECT_THAT(help, HasSubstr(fault + ","));
    EXPECT_THAT(list, HasSubstr("\n" + fault + " "));
  }
  EXPECT_THAT(help, testing::AllOf(HasSubstr("selftest --list"), testing::Not(HasSubstr("spot-cone"))));
  EXPECT_THAT(list, HasSubstr("\nspot-cone "));
}

TEST(Program, APassingCheckOfExpectedRefusalsPrintsNoWarning) {
  const ProgramOutput output = run_on_lavapipe({"check", "--filter", "cookie-refusals"}, ScratchFolder());
  EXPECT_EQ(output.exit_code, 0);
  EXPECT_EQ(output.err, "");
}

TEST(Program, BadUsageExitsWithTwoAndNamesTheCause) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "no command was given"},
      {{"bnech"}, "bench"},
      {{"bench", "--mesches", "5"}, "--meshes"},
      {{"bench", "-meshes", "5"}, "unknown flag"},
      {{"bench", "--meshes"}, "--meshes: needs a value"},
      {{"bench", "--meshes", "--validate"}, "--meshes: needs a value"},
      {{"bench", "--meshes", "1,5"}, "without commas"},
      {{"bench", "--meshes", "2.5"}, "not a whole number"},
      {{"bench", "--meshes", "5000000000"}, "out of range"},
      {{"bench", "--meshes", "-1"}, "out of range"},
      {{"bench", "--meshes", "5", "--meshes", "6"}, "given twice"},
      {{"bench", "--timeout", "0.5x"}, "not a number"},
      {{"bench", "--validate=no"}, "takes no value"},
      {{"bench", "--cache", "precice"}, "precise"},
      {{"bench", "--cache", ","}, "the list is empty"},
      {{"bench", "--" + std::string(50'000, 'x')}, "unknown flag"},
      {{"bench", "a.json", "b.json"}, "unexpected argument"},
      {{"bench", "a.json", "--meshes", "1"}, "cannot go with a.json"},
      {{"bench", "absent.json"}, "absent.json"},
  };
  for (const auto& [words, cause] : cases) {
    const ProgramOutput output = run_shadowbench(words, folder);
    EXPECT_EQ(output.exit_code, 2) << cause;
    EXPECT_THAT(output.err, HasSubstr(cause));
    EXPECT_EQ(output.out, "") << cause;
  }
}

TEST(Program, WithoutADeviceExitsWithThreeAndSaysWhatToInstall) {
  const ScratchFolder folder;
  for (const std::string command : {"run", "bench", "check", "soak", "selftest", "devices"}) {
    const ProgramOutput output = run_shadowbench({command}, folder, "VK_DRIVER_FILES=absent.json");
    EXPECT_EQ(output.exit_code, 3) << command;
    EXPECT_THAT(output.err, HasSubstr("mesa-vulkan-drivers")) << command;
  }
}

TEST(Program, AFullStandardOutputIsNoSuccess) {
  const ScratchFolder folder;
  const ProgramOutput output =
      run_shell("('" + (build_folder() / "shadowbench").string() + "' --version >/dev/full)", folder.path());
  EXPECT_EQ(output.exit_code, 2);
  EXPECT_THAT(output.err, HasSubstr("standard output"));
}

}  // namespace
}  // namespace shadowbench
