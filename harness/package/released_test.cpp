// The C examples of version 0.1.0, compiled with its headers, against today's library and program.
#include <gmock/gmock.h>

#include "testing/program.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;

TEST(ReleasedC, TheEngineRedrawsOnlyAtFirstAndWhenItsCrateMoves) {
  const ProgramOutput engine = run_shell("./released_engine", build_folder() / "harness/package");
  EXPECT_EQ(engine.exit_code, 0);
  EXPECT_THAT(engine.out, testing::MatchesRegex("(frame 0: face [0-5], 256 x 256 [^\n]*first frame.\n){6}"
                                                "frame 2: face 0[^\n]*casters: 1 .instance moved.\n"));
}

TEST(ReleasedC, ThePluginsPassAndTheWrongOneIsStillCaught) {
  const ScratchFolder folder;
  const auto check = [&folder](const std::string& plugin, const char* scenario) {
    const std::string file = build_folder() / "harness/package" / ("libreleased_" + plugin + ".so");
    return run_on_lavapipe({"check", "--filter", scenario, "--cache", file}, folder);
  };
  EXPECT_EQ(check("contents", "pixels-upload").exit_code, 0);
  EXPECT_EQ(check("precise", "pixels-upload").exit_code, 0);
  EXPECT_EQ(check("transforms", "caster-moves").exit_code, 0);
  const ProgramOutput stale = check("transforms", "pixels-upload");
  EXPECT_EQ(stale.exit_code, 1);
  EXPECT_THAT(stale.out, HasSubstr("stale"));
}

}  // namespace
}  // namespace shadowbench
