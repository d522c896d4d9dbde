// Every kind of file that the program reads, as people save it and as it goes wrong.
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "image/color_files.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "testing/program.hpp"
#include "testing/test_model.hpp"

namespace shadowbench {
namespace {

class UserInput : public testing::Test {
 protected:
  /// A JSON file, a command that reads it, and two of its top-level keys.
  struct Stored {
    std::string file;
    std::string command;
    std::string version_key;
    /// Empty for results, to which later versions may add keys.
    std::string misspelt_key;
  };

  UserInput() { write_shed(3); }

  void write_shed(int crate_x, int frames = 1) const {
    folder.write("scenes/shed.json", fmt::format(R"({{
  "version": 1, "frames": {}, "golden": [0], "atlas": {{"point_size": 16}},
  "objects": {{"crate": {{"mesh": "box", "position": [{}, 0, 0]}}}},
  "lights": {{"lamp": {{"type": "point", "position": [0, 0, 0], "range": 10}}}}
}})",
                                                 frames, crate_x));
  }

  /// `before` is shell words that go ahead of the program.
  void expect(const std::string& words, int code, const std::string& said = "",
              const std::string& before = "") const {
    const std::string device = words.starts_with("report") ? "" : " --device llvmpipe";
    const ProgramOutput output =
        run_shell(fmt::format("{} {} {}{}", before, shell_word((build_folder() / "shadowbench").string()),
                              words, device),
                  folder.path());
    EXPECT_EQ(output.exit_code, code) << words << "\n" << output.out << output.err;
    EXPECT_THAT(output.out + output.err, testing::HasSubstr(said)) << words;
  }

  [[nodiscard]] std::map<std::filesystem::path, std::string> files_below(const std::string& name) const {
    std::map<std::filesystem::path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
      if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path(), 1U << 24U);
    }
    return files;
  }

  void expect_to_be_read_strictly(const Stored& stored) const {
    const std::string text = read_file(folder / stored.file, 1U << 24U);
    const auto with_version = [&](const std::string& value) {
      const std::string key = '"' + stored.version_key + "\":";
      std::string edited = text;
      const std::size_t start = text.find(key) + key.size();
      return edited.replace(start, text.find(',', start) - start, value);
    };
    std::string from_windows = "\xEF\xBB\xBF// Edited by hand.\r\n";
    for (const char byte : with_version("1.0 /* the first */"))
      from_windows += byte == '\n' ? "\r\n" : std::string(1, byte);
    folder.write(stored.file, from_windows);
    expect(stored.command, 0);

    const std::string& key = stored.version_key;
    std::map<std::string, std::string> damaged = {
        {with_version("2"), key + ": format version 2 is newer"},
        {with_version("0"), key + ": 0 is out of range"},
        {with_version("\"1\""), key + ": expected a number"},
        {with_version("1, \"" + key + "\": 1"), key + ": duplicate key"},
        {with_version(std::string(100, '[')), key + "[0][0]"},
        {text.substr(0, text.find(',')), "line "}};
    if (!stored.misspelt_key.empty())
      damaged[with_version("1, \"" + stored.misspelt_key + "\": 1")] =
          stored.misspelt_key + ": unknown key; did you mean";
    for (const auto& [bytes, cause] : damaged) {
      folder.write(stored.file, bytes);
      expect(stored.command, 2, stored.file + ": " + cause);
    }
    folder.write(stored.file, text);
    // The file is sparse, and would take minutes to read.
    resize_file(folder / stored.file, std::uint64_t{100} << 30U);
    expect(stored.command, 2, "bytes is past the limit");
  }

  const ScratchFolder folder;
  const std::string check = "check scenes --cache precise --out out";
  const std::string approve = "approve scenes --cache precise";
  const std::string tiny_scene =
      " --meshes 4 --point-lights 1 --size 4 --frames 2 --cache precise --recorder indirect";
};

TEST_F(UserInput, Scenarios) {
  expect(approve, 0);
  expect_to_be_read_strictly({"scenes/shed.json", check, "version", "objcts"});
}

TEST_F(UserInput, GoldenManifests) {
  expect(approve, 0);
  expect_to_be_read_strictly({"golden/manifest.json", check, "version", "scenarois"});
}

TEST_F(UserInput, Baselines) {
  expect("gate --baseline base.json --save --counters-only" + tiny_scene, 0);
  expect_to_be_read_strictly({"base.json", "gate --baseline base.json", "schema", "budgest"});
}

TEST_F(UserInput, ResultsAndHistory) {
  expect(approve, 0);
  expect("run scenes --history history --commit abc --record-only" + tiny_scene, 0);
  expect_to_be_read_strictly({"out/bench.json", "report out/bench.json", "schema"});
  const std::filesystem::path entry = files_below("history").begin()->first;
  expect_to_be_read_strictly({"history/" + entry.filename().string(), "report --history history", "schema"});
}

TEST_F(UserInput, ModelsAndImages) {
  TestModel model;
  model.add("nodes", R"({"name": "Tür", "mesh": $0})", {model.triangle("", R"("material": 0)")});
  model.add("materials", R"({"alphaMode": "mask"})");
  const std::string png = encode_png(ColorImage(1, 1, {0, 0, 0, 0}));
  folder.write("a, b+é/Leaf 1.PNG", png);
  folder.write("a, b+é/x+y.bin", model.buffer());
  folder.write("a, b+é/Höhle.GLTF", "\xEF\xBB\xBF// Exported.\r\n" + model.gltf("x+y.bin"));
  folder.write("a, b+é/Edit.JSON",
               R"({"import": {"file": "Höhle.GLTF"}, "textures": {"t": {"file": "Leaf 1.PNG"}},
      "steps": [{"frame": 1, "patch": {"materials": {"material_0": {"albedo_tex": "t"}}}, "expect": {"changes": true}}]})");
  const std::string both = "check 'a, b+é' --cache PRECISE --size 16.0 --out 'o, u+t' --json -";
  expect(both, 0, R"("name": "Höhle")");

  folder.write("a, b+é/Leaf 1.PNG", png.substr(0, png.size() - 1));
  expect(both, 2, "Edit.JSON: textures.t.file: a, b+é/Leaf 1.PNG: corrupt PNG: the file is cut short");
  folder.write("a, b+é/Leaf 1.PNG", hollow_jpeg(60000));
  expect(both, 2, "Leaf 1.PNG: 60000 x 60000 pixels is past the limit");
  folder.write("a, b+é/x+y.bin", "");
  expect("check 'a, b+é/Höhle.GLTF'", 2, R"(Höhle.GLTF: buffers[0]: "x+y.bin" is truncated)");
  folder.write("x+y.bin", model.buffer());
  folder.write("in/m.gltf", model.gltf("../x+y.bin"));
  expect("check in/m.gltf", 2, "buffers[0].uri: \"../x+y.bin\" is outside the model's folder");
  expect("check in/m.gltf --size 4 --allow-outside-files", 0);
  model.add("nodes", R"({"children": [1]})");
  folder.write("loop.glb", model.glb());
  expect("bench loop.glb", 2, "loop.glb: nodes[1].children: a cycle");
}

TEST_F(UserInput, NamesChooseNoPathOutsideTheOutputFolders) {
  const auto light = [](const std::string& name) {
    return '"' + name + R"(": {"type": "point", "position": [0, 0, 0], "range": 9})";
  };
  folder.write("scenes/...json",
               fmt::format(R"({{"atlas": {{"point_size": 4}}, "golden": [0], "lights": {{{}, {}, {}}}}})",
                           light("../../../up"), light((folder / "root").string()), light("..")));
  const std::string words = " scenes/...json --out a/b/c/out";
  expect("render" + words, 0);
  expect("check --golden a/b/c/golden" + words, 1);
  expect("approve --from a/b/c/out", 0);
  expect("check --golden a/b/c/golden" + words, 0);
  EXPECT_EQ(files_below("a/b/c/golden").size(), 4U);
  EXPECT_EQ(files_below("").size(), files_below("scenes").size() + files_below("a/b/c/out").size() +
                                        files_below("a/b/c/golden").size());
}

TEST_F(UserInput, AFullDiskOrAnInterruptLeavesEarlierFilesWhole) {
  expect(approve, 0);
  expect(check, 0);
  const auto results = files_below("out");
  const auto goldens = files_below("golden");
  // A limit on file sizes would not do: newer versions of lavapipe keep device memory in a file.
  folder.write("full_disk.c", R"(#include <errno.h>
      #include <unistd.h>
      int fsync(int file) { errno = ENOSPC; return lseek(file, 0, SEEK_CUR) > 0 ? -1 : 0; })");
  ASSERT_EQ(run_shell("cc -shared -fPIC full_disk.c -o full_disk.so", folder.path()).exit_code, 0);
  const std::string full_disk = "LD_PRELOAD=./full_disk.so";
  expect(check, 2, "out/check.json: cannot write", full_disk);
  expect(check + " --json /dev/full", 2, "/dev/full: cannot write: No space left");
  write_shed(4);
  expect(approve, 2, "0-lamp.png: cannot write", full_disk);
  write_shed(4, 1'000'000);
  for (const std::string& command : {approve, check + " --no-goldens"})
    expect(command, 130, "", "timeout --preserve-status --signal INT 0.5");
  EXPECT_EQ(files_below("golden"), goldens);
  EXPECT_TRUE(remove(folder / "out/check.json.unfinished"));
  EXPECT_EQ(files_below("out"), results);
}

}  // namespace
}  // namespace shadowbench
