// What `approve` and the files that commands write must leave alone.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "check/goldens/golden_store.hpp"
#include "image/color_files.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

class StoredFiles : public testing::Test {
 protected:
  StoredFiles() {
    for (const char* name : {"door", "porch"}) write_scene(name);
  }

  void write_scene(std::string_view name, double x = 3) const {
    folder.write(fmt::format("scenes/{}.json", name), fmt::format(R"({{"atlas": {{"point_size": 16}},
        "objects": {{"crate": {{"mesh": "box", "position": [{}, 0, 0]}}}},
        "lights": {{"lamp": {{"type": "point", "position": [0, 0, 0], "range": 10}}}},
        "steps": [{{"frame": 2, "patch": {{"objects": {{"crate": {{"position": [-3, 0, 0]}}}}}}}}],
        "golden": [0, 2]}})",
                                                                  x));
  }
  void expect(const std::string& words, int exit_code, const std::string& said = "") const {
    const ProgramOutput output = run_shell(program + " " + words + " --device llvmpipe", folder.path());
    EXPECT_EQ(output.exit_code, exit_code) << words << "\n" << output.out << output.err;
    EXPECT_THAT(output.out + output.err, testing::HasSubstr(said)) << words;
  }
  [[nodiscard]] std::size_t goldens_of(const std::string& scenario) const {
    return GoldenStore(folder / "golden").entry(scenario).images.size();
  }
  [[nodiscard]] std::string bytes_of(const std::string& file) const {
    return read_file(folder / file, 1U << 20U);
  }

  const ScratchFolder folder;
  const std::string program = shell_word((build_folder() / "shadowbench").string());
};

TEST_F(StoredFiles, GoldensPastFramesAreKept) {
  expect("approve scenes", 0);
  write_scene("door", 4);
  expect("approve scenes --frames 2", 0, "1 changed, 0 refused, 0 orphaned");
  write_scene("door", 5);
  expect("check scenes --frames 2", 1);
  expect("approve --from out", 0, "1 changed, 0 refused, 0 orphaned");
  expect("check scenes", 0);
}

TEST_F(StoredFiles, GoldensOfAnotherSizeAreKept) {
  expect("approve scenes/porch.json", 0);
  expect("approve scenes --size 8", 2, "nothing was approved");
  EXPECT_EQ(goldens_of("door"), 0);
  expect("check scenes/porch.json --size 8", 1);
  expect("approve --from out", 2, "nothing to approve");
  expect("check scenes/porch.json", 0);
  expect("approve scenes --size 8 --golden small", 0);
  expect("check scenes --size 8 --golden small", 0);
}

TEST_F(StoredFiles, AnApprovalWaitsItsTurnAndKeepsWhatAnotherAdded) {
  expect("approve scenes/porch.json --golden apart", 0);
  expect("check scenes/door.json", 1);
  {
    const FolderLock lock(folder / "golden");
    run_shell(fmt::format("({} approve --from out; echo >ended) >log 2>&1 & sleep 0.5", program),
              folder.path());
    EXPECT_FALSE(exists(folder / "ended"));
    copy(folder / "apart", folder / "golden", std::filesystem::copy_options::recursive);
  }
  run_shell("for try in $(seq 3000); do [ -e ended ] || sleep 0.01; done", folder.path());
  EXPECT_EQ(goldens_of("door"), 2);
  EXPECT_EQ(goldens_of("porch"), 2);
}

TEST_F(StoredFiles, WhatAnEarlierCheckLeftIsTakenOnlyByName) {
  expect("check scenes", 1);
  expect("check scenes/door.json", 1);
  expect("approve --from out scenes", 0, "porch is skipped");
  expect("approve --from out", 0, "porch is skipped");
  EXPECT_EQ(goldens_of("porch"), 0);
  write_scene("porch", 4);
  expect("approve --from out porch", 2, "has changed since the check");
  write_scene("porch");
  expect("approve --from out scenes/porch.json", 0, "2 changed");
}

TEST_F(StoredFiles, ShardsThatShareAFolderAreOneCheck) {
  expect("check scenes --shard 1/2", 1);
  expect("check scenes --shard 2/2", 1);
  expect("approve --from out", 0, "4 changed");
}

TEST_F(StoredFiles, TheFirstReleasesProposalIsTaken) {
  folder.write("out/failures/door/0-lamp.png", encode_png(ColorImage(96, 16)));
  folder.write("out/failures/door/goldens.proposal",
               R"({"version": 1, "scenario": "door", "source": "scenes/door.json", "golden": "golden",
      "drawn_on": "a device", "frames": [0, 2], "images": [{"file": "0-lamp.png", "gone": false, "refused": false}]})");
  expect("approve --from out", 0, "1 changed");
}

TEST_F(StoredFiles, NoOutputReplacesAnInput) {
  expect("approve scenes", 0);
  for (const char* file : {"scenes/door.json", "golden/manifest.json", "golden/door/0-lamp.png"}) {
    const std::string before = bytes_of(file);
    expect(fmt::format("check scenes/porch.json --json {}", file), 2, "the result would replace it");
    EXPECT_EQ(bytes_of(file), before);
  }
  for (int again = 0; again < 2; ++again) expect("check scenes --json result.json", 0);

  const std::string texture = bytes_of("golden/door/0-lamp.png");
  folder.write("lamp.png", texture);
  folder.write("lit.json", R"({"textures": {"leaf": {"file": "lamp.png"}},
      "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}}})");
  expect("render lit.json --size 8 --out .", 2, "lamp.png: cannot write: the file is an input");
  EXPECT_EQ(bytes_of("lamp.png"), texture);
}

}  // namespace
}  // namespace shadowbench
