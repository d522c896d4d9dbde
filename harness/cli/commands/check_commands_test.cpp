// `check`, `approve`, `render`, `diff`, `selftest` and `soak`, as a user runs them.
#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "image/color_files.hpp"
#include "image/depth_files.hpp"
#include "io/files.hpp"
#include "io/json_reader.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Whether a command ended with this code, and said this on either stream.
testing::AssertionResult ended_with(const ProgramOutput& output, int code, std::string_view words = "") {
  const std::string said = output.out + output.err;
  if (output.exit_code == code && said.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit code " << output.exit_code << ":\n" << said;
}

std::string shipped_scenario(std::string_view name) {
  return (source_folder() / "scenes" / name).string() + ".json";
}

/// A project with one scenario, whose goldens are golden/porch/0-lamp.png and 2-lamp.png.
class CheckedProject : public testing::Test {
 protected:
  CheckedProject() { write_porch(); }

  void write_porch(double crate_x = 3, bool pebble = true, std::string_view lamp = "lamp",
                   std::string_view frames = "0, 2") {
    folder.write("scenes/porch.json", fmt::format(R"({{"atlas": {{"point_size": 32}},
        "objects": {{"crate": {{"mesh": "box", "position": [{}, 0, 0]}},
                    "pebble": {{"mesh": "box", "position": [0.15, 0.15, 5], "scale": [0.2, 0.2, 0.2], "visible": {}}}}},
        "lights": {{"{}": {{"type": "point", "position": [0, 0, 0], "range": 10}}}},
        "steps": [{{"frame": 2, "patch": {{"objects": {{"crate": {{"position": [-3, 0, 0]}}}}}}}}],
        "golden": [{}]}})",
                                                  crate_x, pebble, lamp, frames));
  }

  ProgramOutput run(std::vector<std::string> words) { return run_on_lavapipe(std::move(words), folder); }
  ProgramOutput check() { return run({"check", "scenes", "--cache", "precise"}); }
  void approve_all() { ASSERT_TRUE(ended_with(run({"approve", "scenes", "--cache", "precise"}), 0)); }
  /// With no Vulkan driver to be found.
  ProgramOutput run_without_device(const std::vector<std::string>& words) {
    return run_shadowbench(words, folder, "VK_DRIVER_FILES=none.json VK_ICD_FILENAMES=none.json");
  }
  /// Runs the command that follows `label` in a failure's text.
  ProgramOutput follow_advice(const ProgramOutput& failed, const std::string& label) {
    const std::size_t start = failed.out.find(label) + label.size();
    return run_shell(failed.out.substr(start, failed.out.find('\n', start) - start), folder.path());
  }
  std::string contents(const std::string& file) { return read_file(folder / file, 1U << 20U); }

  ScratchFolder folder;
};

TEST_F(CheckedProject, MissingGoldensFailUntilTheAdviceIsFollowed) {
  const ProgramOutput failed = check();
  EXPECT_TRUE(ended_with(failed, 1, "the golden is missing (golden/porch/0-lamp.png)"));
  EXPECT_TRUE(ended_with(follow_advice(failed, "if intended"), 0, "added     "));
  EXPECT_TRUE(ended_with(run_without_device({"approve", "--from", "out"}), 0, "0 changed"));
  EXPECT_TRUE(ended_with(check(), 0));
  EXPECT_TRUE(ended_with(run_without_device({"approve", "--from", "out"}), 2, "nothing to approve"));
}

TEST_F(CheckedProject, GoldensCatchSmallChangesThatTheTwinCannot) {
  approve_all();
  write_porch(3.03);
  EXPECT_TRUE(ended_with(check(), 1, "% of the range farther"));
  for (const char* role : {"expected", "actual", "difference"}) {
    EXPECT_GE(read_color_image(folder / fmt::format("out/failures/porch/golden/0-lamp.{}.png", role)).width,
              640);
  }
  write_porch(2.97);
  EXPECT_TRUE(ended_with(check(), 1, "% of the range nearer"));
  write_porch(3, false);
  EXPECT_TRUE(ended_with(check(), 1, "1 texel differs"));
  EXPECT_TRUE(ended_with(run({"check", "scenes", "--size", "16"}), 1, "size is 192 x 32, not 96 x 16"));
}

TEST_F(CheckedProject, ApprovesChosenImagesWithNoDevice) {
  approve_all();
  const std::string first = contents("golden/porch/0-lamp.png");
  const std::string second = contents("golden/porch/2-lamp.png");
  write_porch(3, false);
  EXPECT_TRUE(ended_with(check(), 1));
  EXPECT_TRUE(
      ended_with(run_without_device({"approve", "--from", "out", "--only", "7-"}), 2, "matches no failed"));
  EXPECT_TRUE(ended_with(run_without_device({"approve", "--from", "out", "porch", "proch"}), 2, "\"proch\""));
  EXPECT_TRUE(
      ended_with(run_without_device({"approve", "--from", "out", "--only", "porch/2-"}), 0, "1 changed"));
  EXPECT_NE(contents("golden/porch/2-lamp.png"), second);

  folder.write("out/failures/porch/0-lamp.png", first.substr(0, 60));
  EXPECT_TRUE(ended_with(run_without_device({"approve", "--from", "out"}), 2, "0-lamp.png: corrupt PNG"));
  EXPECT_EQ(contents("golden/porch/0-lamp.png"), first);
}

TEST_F(CheckedProject, AnOutputFolderCannotSendGoldensElsewhere) {
  const ScratchFolder elsewhere;
  const ProgramOutput failed = run({"check", "scenes", "--cache", "precise", "--golden", elsewhere.path()});
  EXPECT_TRUE(ended_with(run_without_device({"approve", "--from", "out"}), 2, "give --golden"));
  EXPECT_TRUE(is_empty(elsewhere.path()));
  EXPECT_TRUE(ended_with(follow_advice(failed, "if intended"), 0));
  EXPECT_TRUE(exists(elsewhere / "porch/0-lamp.png"));
}

TEST_F(CheckedProject, AFilterDoesNotHideAMissingFile) {
  EXPECT_TRUE(
      ended_with(run({"check", "scenes", "gone.json", "--filter", "porch"}), 2, "gone.json: No such"));
}

TEST_F(CheckedProject, RefusesToApproveAFrameThatFailsTheTwin) {
  EXPECT_TRUE(
      ended_with(run({"approve", "scenes", "--blind", "models"}), 1, "REFUSED   golden/porch/2-lamp.png"));
  EXPECT_TRUE(ended_with(run({"check", "scenes", "--blind", "models"}), 1));
  EXPECT_TRUE(ended_with(run_without_device({"approve", "--from", "out"}), 1, "1 refused"));
  EXPECT_TRUE(exists(folder / "golden/porch/0-lamp.png"));
  EXPECT_FALSE(exists(folder / "golden/porch/2-lamp.png"));
}

TEST_F(CheckedProject, ListsOrphansAndDeletesNone) {
  approve_all();
  write_porch(3, true, "../it's a/lamp", "0");
  EXPECT_TRUE(ended_with(check(), 1, "a golden shows what is no longer drawn"));
  const ProgramOutput approved = run({"approve", "scenes"});
  EXPECT_TRUE(ended_with(approved, 0, "added     golden/porch/0-%2E.%2Fit's a%2Flamp.png"));
  EXPECT_THAT(approved.out, HasSubstr("orphaned  golden/porch/0-lamp.png"));
  EXPECT_THAT(approved.out, HasSubstr("orphaned  golden/porch/2-lamp.png"));
  EXPECT_TRUE(exists(folder / "golden/porch/2-lamp.png"));
  EXPECT_TRUE(ended_with(check(), 0));
}

TEST_F(CheckedProject, ACorruptGoldenIsBadInputThatApproveMends) {
  approve_all();
  folder.write("golden/porch/0-lamp.png", contents("golden/porch/0-lamp.png").substr(0, 100));
  EXPECT_TRUE(ended_with(check(), 2, "golden/porch/0-lamp.png: corrupt PNG"));
  EXPECT_TRUE(ended_with(run({"approve", "scenes"}), 0, "replaced  golden/porch/0-lamp.png"));
}

TEST_F(CheckedProject, ABadManifestIsRefusedAndKept) {
  for (
      const auto& [manifest, cause] :
      {std::pair{R"({"version": 2, "images": 1})", "version"},
       {"<<<<<<< HEAD", "golden/manifest.json"},
       {R"({"version": 1, "scenarios": {"porch": {"source": "", "drawn_on": "", "images": ["0/../../x.png"]}}})",
        "scenarios.porch.images[0]"}}) {
    folder.write("golden/manifest.json", manifest);
    EXPECT_TRUE(ended_with(run({"approve", "scenes"}), 2, cause));
    EXPECT_EQ(contents("golden/manifest.json"), manifest);
  }
  EXPECT_TRUE(ended_with(check(), 2, "manifest.json"));
}

TEST_F(CheckedProject, EachKindOfEditFailsUnderItsBlindAndTheCommandReproducesIt) {
  for (const auto& [scenario, input] :
       {std::pair{"caster-moves", "models"}, {"alpha-cutoff", "materials"}, {"pixels-upload", "pixels"}}) {
    const ProgramOutput failed = run({"check", shipped_scenario(scenario), "--blind", input});
    for (const char* policy : {"scene", "precise", "layered"}) {
      EXPECT_TRUE(ended_with(
          failed, 1, fmt::format("{}: frame 2, {} is first stale in light \"lamp\" +x", scenario, policy)));
    }
    EXPECT_TRUE(ended_with(follow_advice(failed, "reproduce"), 1, "frame 2, scene is first stale"));
  }
}

TEST_F(CheckedProject, JsonHasEveryFrameAndStandardOutputNothingElse) {
  const ProgramOutput output = run({"check", "scenes", "--no-goldens", "--explain", "--json", "-"});
  EXPECT_THAT(output.err, testing::ContainsRegex("precise +2 +lamp +\\+x -x +instance moved +crate"));
  const JsonDocument document(output.out, "result");
  EXPECT_TRUE(document.root().at("passed").boolean());
  const JsonValue entry = document.root().at("scenarios").items().at(1);
  EXPECT_EQ(entry.at("cache").text(), "precise");
  const JsonValue frame = entry.at("frames").items().at(2);
  EXPECT_EQ(frame.at("redrawn").at("lamp").items().at(1).text(), "-x");
  EXPECT_EQ(frame.at("changed").at("lamp").size(), 2);
  EXPECT_TRUE(frame.at("stale").members().empty() && frame.at("cookies").members().empty());
}

TEST_F(CheckedProject, FiltersAndShardsSelectOrRefuse) {
  const ProgramOutput shard = run({"check", "--filter", "alpha-uv-*", "--shard", "1/2", "--out", "kept"});
  EXPECT_TRUE(ended_with(shard, 0, "ok    alpha-uv-rotate\nok    alpha-uv-scroll\n"));
  EXPECT_THAT(shard.out, Not(HasSubstr("alpha-uv-scale")));
  EXPECT_TRUE(exists(folder / "kept/check-1-of-2.json"));
  EXPECT_TRUE(ended_with(run({"check", "--meshes", "9", "--movers", "1", "--size", "8"}), 0, "ok    yard\n"));

  for (const char* part : {"0/2", "3/2", "1", "1/2x", "-1/2", "2/2"}) {
    EXPECT_TRUE(ended_with(run({"check", "scenes", fmt::format("--shard={}", part)}), 2, "--shard"));
  }
  EXPECT_TRUE(ended_with(run({"check", "scenes", "--filter", "attic"}), 2, "matches none"));
  EXPECT_TRUE(ended_with(run({"check", "scenes", "--blind", "model"}), 2, "\"models\""));
  folder.write("more/porch.json", "{}");
  EXPECT_TRUE(ended_with(run({"check", "scenes", "more"}), 2, "have one name"));
  EXPECT_TRUE(ended_with(run({"check", "."}), 2, "holds no"));
}

TEST_F(CheckedProject, RendersWhatTheCacheHolds) {
  EXPECT_TRUE(ended_with(run({"render", "scenes/porch.json", "--frame", "2"}), 0, "out/lamp.png"));
  const DepthImage map = read_depth_image(folder / "out/lamp.pfm");
  EXPECT_NEAR(map.at(32 + 16, 16), 0.25 * std::hypot(1, 1.0 / 32, 1.0 / 32), 1e-5);
  EXPECT_EQ(map.at(16, 16), 1);
  approve_all();
  EXPECT_TRUE(ended_with(run_without_device({"diff", "out/lamp.pfm", "golden/porch/2-lamp.png"}), 0));

  EXPECT_TRUE(ended_with(run({"render", "scenes/porch.json", "--frame", "2", "--blind", "models"}), 0));
  EXPECT_TRUE(ended_with(run_without_device({"diff", "out/lamp.pfm", "golden/porch/2-lamp.png"}), 1));
  EXPECT_TRUE(ended_with(run({"render", "scenes/porch.json", "--frame", "4"}), 2, "past the last frame"));
}

TEST_F(CheckedProject, DiffDecodesAnotherRenderersDepths) {
  // The top half of a face sees a wall 4 away. Theirs is reversed Z from 1 to 10, upside down.
  DepthImage ours(2, 2, 1);
  DepthImage theirs(2, 2, 0);
  ours.at(0, 0) = ours.at(1, 0) = 0.4F * std::sqrt(1.5F);
  theirs.at(0, 1) = theirs.at(1, 1) = 1.0F / 6;
  folder.write("a.pfm", encode_pfm(ours));
  folder.write("b.pfm", encode_pfm(theirs));
  folder.write("wide.pfm", encode_pfm({3, 2, 1}));
  const auto diff = [this](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"diff", "a.pfm", "b.pfm", "--b-depth", "reversed", "--b-near", "1"});
    return run_without_device(flags);
  };
  EXPECT_TRUE(ended_with(diff({"--far", "10", "--b-flipped"}), 0));
  EXPECT_TRUE(ended_with(diff({"--far", "10"}), 1, "out/diff.difference.png"));
  EXPECT_TRUE(ended_with(diff({}), 2, "needs its far plane"));
  EXPECT_TRUE(ended_with(diff({"--far", "0.5"}), 2, "not beyond the near plane"));
  EXPECT_TRUE(ended_with(run_without_device({"diff", "a.pfm", "wide.pfm"}), 1, "the sizes differ"));
  EXPECT_TRUE(ended_with(run_without_device({"diff", "a.pfm", "scenes/porch.json"}), 2, "not a PFM or PNG"));
  EXPECT_TRUE(ended_with(run_without_device({"diff", "a.pfm", "gone.pfm"}), 2, "gone.pfm"));
}

TEST_F(CheckedProject, DiffDecodesOrthographicCascades) {
  // Two cascades from 0 to 10 see a caster 4 away. Theirs is reversed Z from -10 to 10.
  DepthImage ours(8, 4, 1);
  DepthImage theirs(8, 4, 0);
  ours.at(5, 1) = 0.4F;
  theirs.at(5, 1) = 0.3F;
  folder.write("a.pfm", encode_pfm(ours));
  folder.write("b.pfm", encode_pfm(theirs));
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> runs = {
      {{"--far", "10", "--b-near", "-10"}, 0, ""},
      {{}, 1, "at (1, 1) of face c1, is 30.00% of the range farther"},
      {{"--b-near", "-10"}, 2, "needs its far plane"},
      {{"--a-far", "10", "--b-near", "20", "--b-far", "30"}, 2, "no depths in common"},
      {{"--outer-angle", "30"}, 2, "no field of view"}};
  for (auto [flags, code, text] : runs) {
    flags.insert(flags.begin(), {"diff", "a.pfm", "b.pfm", "--orthographic", "--b-depth", "reversed"});
    EXPECT_TRUE(ended_with(run_without_device(flags), code, text));
  }
}

TEST_F(CheckedProject, SelftestFailsIfAFaultSurvives) {
  EXPECT_TRUE(ended_with(run({"selftest", "scenes", "--blind", "models"}), 0, "stale texel on frame 2"));
  EXPECT_TRUE(ended_with(run({"selftest", "scenes", "--blind", "models,pixels"}), 1, "SURVIVED"));
  EXPECT_TRUE(ended_with(run({"selftest", "scenes", "--blind", "models", "--cache", "layered"}), 0,
                         "models  layered"));
  EXPECT_TRUE(
      ended_with(run({"selftest", "--blind", "static-layer", "--cache", "precise"}), 2, "can have none"));
  EXPECT_TRUE(ended_with(run_without_device({"selftest", "--list"}), 0, "answers one frame late"));
}

TEST_F(CheckedProject, SoakPassesOrLeavesAFileThatCheckFailsOn) {
  const ProgramOutput sound = run({"soak", "--frames", "20", "--size", "8", "--json", "-"});
  ASSERT_TRUE(ended_with(sound, 0, "no stale texel"));
  const JsonDocument document(sound.out, "result");
  EXPECT_EQ(document.root().at("frames").integer<int>(), 20);
  EXPECT_EQ(document.root().at("policies").size(), 3);

  const ProgramOutput failed = run({"soak", "--size", "16", "--cache", "precise", "--blind", "late"});
  ASSERT_TRUE(ended_with(failed, 1, "shrunk to out/soak-precise-late-1-1.json (1 object, "));
  EXPECT_TRUE(ended_with(follow_advice(failed, "reproduce"), 1, "precise is first stale"));
  EXPECT_TRUE(ended_with(run({"check", "out/soak-precise-late-1-1.json"}), 0));
  EXPECT_TRUE(ended_with(run({"soak", "--frames", "0"}), 2, "--frames"));
}

}  // namespace
}  // namespace shadowbench
