// No command passes having tested nothing: stirring, what is called untested, and what is said to be skipped.
#include <fstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "image/depth_files.hpp"
#include "io/files.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::Not;

class Coverage : public testing::Test {
 protected:
  Coverage() {
    folder.write("models/still.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
        "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})");
  }

  void write_crate(const std::string& name, const std::string& range, const std::string& more) {
    folder.write(
        name, R"({"atlas": {"point_size": 16}, "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
        "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": )" +
                  range + "}}" + more + "}");
  }
  /// Gives all that the command says.
  std::string said(const std::vector<std::string>& words, int exit_code) {
    const ProgramOutput output = run_on_lavapipe(words, folder);
    EXPECT_EQ(output.exit_code, exit_code) << testing::PrintToString(words) << "\n"
                                           << output.out << output.err;
    return output.out + output.err;
  }
  nlohmann::json json_in(const std::string& file) {
    return nlohmann::json::parse(std::ifstream(folder / file));
  }

  const std::string jump =
      R"(, "steps": [{"frame": 2, "patch": {"objects": {"crate": {"position": [0, 0, 3]}}}}])";
  ScratchFolder folder;
};

TEST_F(Coverage, AModelIsStirredWithEveryKindOfEditAfterItsOwnFrames) {
  const std::string text = said({"check", "models", "--size", "24", "--json", "result.json"}, 0);
  EXPECT_THAT(text, Not(HasSubstr("untested")));
  for (const char* kind : {"moves", "additions", "hiding", "removal", "swaps", "layers", "vertices",
                           "cutouts", "lights", "atlas"}) {
    EXPECT_THAT(text, HasSubstr(kind + std::string(" (")));
  }
  const nlohmann::json entries = json_in("result.json")["scenarios"];
  ASSERT_EQ(entries.size(), 6);
  EXPECT_EQ(entries[2]["name"], "still");
  EXPECT_EQ(entries[2]["tested"], false);
  EXPECT_EQ(entries[2]["frames"].size(), 2);
  EXPECT_EQ(entries[3]["stirred_from"], "still");
  EXPECT_EQ(entries[3]["tested"], true);
  EXPECT_EQ(entries[3]["frames"][20]["frame"], 20);

  EXPECT_THAT(said({"check", "models", "--size", "24", "--no-stir"}, 4),
              HasSubstr("untested  still: nothing"));
}

TEST_F(Coverage, AStirredFailureIsSavedSmallAndFailsFromAnyFolder) {
  for (const char* command : {"check", "soak"}) {
    said({command, "models/still.gltf", "--size", "24", "--cache", "precise", "--blind", "removals", "--json",
          "result.json"},
         1);
    nlohmann::json result = json_in("result.json");
    const std::string file = result.contains("failure") ? result["failure"]["shrunk"]["file"]
                                                        : result["scenarios"][1]["failures"][0]["scenario"];
    EXPECT_EQ(json_in(file)["steps"].size(), 1);
    EXPECT_THAT(json_in(file)["import"]["file"].get<std::string>(),
                testing::EndsWith("../models/still.gltf"));
    const ScratchFolder elsewhere;
    const std::string path = folder / file;
    EXPECT_EQ(
        run_on_lavapipe({"check", path, "--cache", "precise", "--blind", "removals"}, elsewhere).exit_code,
        1);
    EXPECT_EQ(run_on_lavapipe({"check", path, "--cache", "precise"}, elsewhere).exit_code, 0);
  }
}

TEST_F(Coverage, StirringOneTriangleCatchesSubtleFaults) {
  const std::string faults =
      "models,mesh-indices,material-indices,layers,additions,positions,uvs,blocks,anonymous-blocks,overflow,"
      "atlas,albedo,features,albedo-tex,alpha-mode,alpha-cutoff,uv-rotation,uv-offset,uv-scale,pixels,"
      "caster-masks,point-x,point-range,spot-y,spot-cone,old-bounds-only,short-rectangle,static-layer";
  folder.write("small.json",
               R"({"import": {"file": "models/still.gltf"}, "atlas": {"point_size": 24, "spot_size": 24}})");
  EXPECT_THAT(said({"selftest", "small.json", "--blind", faults}, 0), HasSubstr("28 of 28 faults caught"));
  said({"selftest", "small.json", "--blind", "models", "--no-stir"}, 1);
}

TEST_F(Coverage, AScenarioThatTestsNothingSaysWhyAndFailsNoOther) {
  write_crate("dark.json", "0.5", jump);
  write_crate("dark-and-still.json", "0.5", "");
  write_crate("lit.json", "10", jump);
  const std::string text = said({"check", "dark.json", "dark-and-still.json", "--out", "out"}, 4);
  EXPECT_THAT(text, HasSubstr("untested  dark: no light reaches a caster"));
  EXPECT_THAT(text, Not(HasSubstr("passed")));
  EXPECT_EQ(json_in("out/check.json")["passed"], false);
  EXPECT_EQ(run_shadowbench({"report", "out", "--out", "page"}, folder).exit_code, 4);
  EXPECT_THAT(read_file(folder / "page/junit.xml", 1U << 20U), HasSubstr("<skipped message=\""));
  EXPECT_THAT(said({"check", "dark.json", "lit.json"}, 0),
              HasSubstr("tested: 8 frames, 2 changed faces\nedits that changed a map: moves (1)\n"
                        "1 of 2 scenarios passed (1 untested)"));
  EXPECT_THAT(said({"soak", "dark.json"}, 4), HasSubstr("no light reaches a caster"));
  said({"soak", "--frames", "1"}, 4);
  EXPECT_THAT(said({"soak", "lit.json", "--frames", "60"}, 0), HasSubstr("tested: 60 frames"));
}

TEST_F(Coverage, AnExpectationTestsOnlyThePolicyThatItNames) {
  write_crate("calm.json", "10", R"(, "steps": [{"frame": 1, "expect": {"redrawn": {"precise": []}}}])");
  EXPECT_THAT(said({"check", "calm.json"}, 0), HasSubstr("ok    calm, but untested under scene, layered"));
  said({"check", "calm.json", "--cache", "scene"}, 4);
}

TEST_F(Coverage, WhatFramesCutsOffIsNamed) {
  write_crate("crate.json", "10", jump + R"(, "golden": [2, 3])");
  const std::string text = said({"check", "crate.json", "--frames", "2"}, 4);
  EXPECT_THAT(text, HasSubstr("crate: --frames 2 cut off the step on frame 2"));
  EXPECT_THAT(text, HasSubstr("crate: --frames 2 cut off the goldens on frames 2, 3"));
}

TEST_F(Coverage, SizeAndFramesAloneApplyToTheShippedScenarios) {
  const std::string text = said({"check", "--size", "8", "--frames", "3", "--cache", "precise"}, 0);
  EXPECT_THAT(text, HasSubstr("ok    caster-hides\n"));
  EXPECT_THAT(text,
              HasSubstr("goldens, expect.changes and expect.redrawn, which were not made for --size 8"));
  EXPECT_THAT(said({"check", "--size", "8", "--filter", "caster-hides", "--blind", "removals"}, 1),
              HasSubstr("--filter caster-hides --size 8"));
}

TEST_F(Coverage, DiffDoesNotPassImagesThatItCannotSee) {
  DepthImage image(4, 4, 50);
  folder.write("a.pfm", encode_pfm(image));
  image.at(1, 1) = 20;
  folder.write("b.pfm", encode_pfm(image));
  const auto diff = [this](const char* second, const char* far) {
    return run_shadowbench({"diff", "a.pfm", second, "--depth", "distance", "--far", far}, folder).exit_code;
  };
  EXPECT_EQ(diff("b.pfm", "100"), 1);
  EXPECT_EQ(diff("b.pfm", "10"), 4);
  EXPECT_EQ(diff("a.pfm", "10"), 0);
}

TEST_F(Coverage, EveryCommandRefusesASceneTooLargeToPlay) {
  folder.write("huge.json", R"({"generate": {"meshes": 100000, "point_lights": 4000}, "golden": [0]})");
  for (const char* command : {"check", "approve", "soak", "selftest"})
    EXPECT_THAT(said({command, "huge.json"}, 2), HasSubstr("direct draws"));
  EXPECT_THAT(said({"render", "huge.json", "--recorder", "direct"}, 2), HasSubstr("direct draws"));
}

}  // namespace
}  // namespace shadowbench
