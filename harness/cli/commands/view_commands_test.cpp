// Cookies and the lit view, as a user meets them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "image/color_files.hpp"
#include "image/depth_files.hpp"
#include "io/json_reader.hpp"
#include "testing/program.hpp"

namespace shadowbench {
namespace {

TEST(ViewCommands, RenderThrowsAGeneratedCookieOnTheGround) {
  const ScratchFolder folder;
  const auto brightness = [&folder](int cookies) {
    folder.write("yard.json", fmt::format(R"({{"frames": 4, "camera": {{"size": [48, 27], "ambient": 0}},
        "generate": {{"meshes": 4, "point_lights": 0, "spot_lights": 1, "size": 16, "cookies": {}}}}})",
                                          cookies));
    const ProgramOutput output = run_on_lavapipe({"render", "yard.json", "--frame", "3"}, folder);
    EXPECT_EQ(output.exit_code, 0);
    EXPECT_EQ(output.err, "");
    double sum = 0;
    const ColorImage view = read_color_image(folder / "out/view.png");
    for (const Rgba pixel : view.pixels) sum += pixel.g;
    return sum;
  };
  const double plain = brightness(0);
  EXPECT_THAT(brightness(1) / plain, testing::AllOf(testing::Gt(0.3), testing::Lt(0.9)));
  EXPECT_THAT(run_on_lavapipe({"render", "yard.json", "--frame", "2"}, folder).err,
              testing::HasSubstr("frame 2, a cookie is still being filled"));
}

TEST(ViewCommands, RenderUnwrapsASunsCascadesAndSaysWhereTheyLook) {
  const ScratchFolder folder;
  folder.write("walk.json", R"({"frames": 4,
      "camera": {"position": [-3, 2, -7], "target": [0, 0, 0], "size": [32, 18], "motion": {"orbit": 3, "period": 9}},
      "objects": {"floor": {"mesh": "plane", "scale": [200, 1, 200]}},
      "lights": {"atlas": {"type": "directional", "direction": [0.4, -1, -0.3], "cascades": 2, "size": 16, "distance": 20}}})");
  const ProgramOutput output = run_on_lavapipe({"render", "walk.json", "--frame", "3"}, folder);
  ASSERT_EQ(output.exit_code, 0) << output.err;
  EXPECT_EQ(read_color_image(folder / "out/%61tlas.png").width, 32);
  EXPECT_GT(read_color_image(folder / "out/atlas.png").width, 32);
  const DepthImage depths = read_depth_image(folder / "out/atlas.pfm");
  const JsonDocument views = JsonDocument::read(folder / "out/atlas.views.json");
  ASSERT_EQ(depths.width, 32);
  for (std::uint32_t x = 0; x < depths.width; ++x) {
    const JsonValue view = views.root().items().at(x / 16);
    const auto height = [&view](const char* key) { return view.at(key).items().at(1).number(); };
    for (std::uint32_t y = 0; y < depths.height; ++y) {
      const double start =
          height("origin") +
          (height("right") * (x % 16 + 0.5) + height("down") * (y + 0.5)) * view.at("width").number() / 16;
      EXPECT_NEAR(depths.at(x, y), start / -height("forward") / view.at("depth").number(), 1e-3);
    }
  }
}

TEST(ViewCommands, BenchReportsAFillAndTheLitPassApartFromTheShadowPass) {
  const ScratchFolder folder;
  const ProgramOutput output =
      run_on_lavapipe({"bench", (source_folder() / "scenes/cookie-more-than-layers.json").string(), "--cache",
                       "precise", "--recorder", "direct", "--seconds", "0.01", "--json", "bench.json"},
                      folder);
  ASSERT_EQ(output.exit_code, 0) << output.err;
  EXPECT_THAT(output.out, testing::HasSubstr("One cookie fill takes"));
  const JsonDocument result = JsonDocument::read(folder / "bench.json");
  EXPECT_EQ(result.root().at("cookie_fill").at("fills").number(), 3);
  EXPECT_EQ(result.root().at("lit_pass").at("width").number(), 96);
  for (const char* work : {"cookie_fill", "lit_pass"}) {
    EXPECT_GT(result.root().at(work).at("cpu_us").at("median").number(), 0);
    EXPECT_GT(result.root().at(work).at("gpu_us").at("median").number(), 0);
  }
  EXPECT_EQ(result.root().at("results").items().at(0).at("draws").number(), 0);
}

TEST(ViewCommands, ACorruptOrOversizedImageGetsExitCodeTwoAndItsName) {
  using namespace std::string_literals;
  const std::string png = encode_png({16, 16, {9, 9, 9, 255}});
  std::string damaged = png;
  damaged[png.size() - 20] ^= 1;
  struct BadImage {
    const char* name;
    std::string bytes;
    const char* cause;
  };
  const ScratchFolder folder;
  for (const auto& [name, bytes, cause] :
       {BadImage{"empty.png", "", "not a PNG or JPEG"},
        {"cut short.png", png.substr(0, png.size() / 2), "cut short"},
        {"damaged.png", damaged, "fails its checksum"},
        {"wide.png", encode_png({16'385, 1}), "16385 x 1 pixels is past the limit"},
        {"cut short.jpg", "\xFF\xD8\xFF\xE0\x00\x10JFIF"s, "cut short"},
        {"huge.jpg", "\xFF\xD8\xFF\xC0\x00\x11\x08\x27\x10\x27\x10"s,
         "10000 x 10000 pixels is past the limit"}}) {
    folder.write(name, bytes);
    folder.write("gobo.json", fmt::format(R"({{"textures": {{"gobo": {{"file": "{}"}}}},
        "lights": {{"torch": {{"type": "spot", "position": [0, 4, 0], "range": 9, "cookie": {{"texture": "gobo", "layer": 0}}}}}}}})",
                                          name));
    const ProgramOutput output = run_on_lavapipe({"check", "gobo.json"}, folder);
    EXPECT_EQ(output.exit_code, 2) << name;
    EXPECT_THAT(output.err, testing::AllOf(testing::HasSubstr(name), testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace shadowbench
