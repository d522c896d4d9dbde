// Image files, as cookies and as cutouts.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <stb_image_write.h>

#include "cookies/cookie_rig.hpp"
#include "image/color_files.hpp"
#include "render/lit/lit_stage.hpp"
#include "render/test_player.hpp"
#include "testing/folders.hpp"

namespace shadowbench {
namespace {

class PublicPngs : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path folder = public_files() / "png";
    if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".png") files.push_back(file.path());
    }
    ASSERT_FALSE(files.empty());
  }

  /// Each is square.
  std::vector<std::filesystem::path> files;
};

TEST_F(PublicPngs, FillALayerPixelForPixel) {
  for (const std::filesystem::path& file : files) {
    const ColorImage image = read_color_image(file);
    const LayerTexels layer = filled_with(image, image.width);
    float worst = 0;
    for (std::size_t index = 0; index < layer.pixels.size(); ++index) {
      const Rgba pixel = image.pixels.at(index);
      const glm::vec3 wanted = glm::mix(glm::vec3(1), linear_color(pixel), static_cast<float>(pixel.a) / 255);
      worst = std::max(worst, glm::length(glm::vec3(layer.pixels[index]) - wanted));
    }
    EXPECT_LT(worst, 0.01) << file;
  }
}

TEST_F(PublicPngs, CutTheirTransparentPixelsOutOfAShadow) {
  int holes = 0;
  for (const std::filesystem::path& file : files) {
    // The card just fills the spot's map, which has a texel for each pixel.
    const ColorImage image = read_color_image(file);
    const DepthImage map = TestPlayer(fmt::format(R"({{"atlas": {{"spot_size": {}}},
        "textures": {{"image": {{"file": "{}"}}}}, "materials": {{"card": {{"albedo_tex": "image", "alpha_mode": "mask"}}}},
        "objects": {{"card": {{"mesh": "quad", "material": "card", "position": [0, 0, -1], "scale": [2, 2, 1]}}}},
        "lights": {{"torch": {{"type": "spot", "position": [0, 0, 0], "direction": [0, 0, -1], "range": 9}}}}}})",
                                                  image.width, file.string()))
                               .depths();
    int wrong = 0;
    for (std::size_t index = 0; index < map.pixels.size(); ++index) {
      const bool hole = map.pixels[index] == 1;
      holes += hole ? 1 : 0;
      wrong += hole == (image.pixels.at(index).a < 128) ? 0 : 1;
    }
    EXPECT_EQ(wrong, 0) << file;
  }
  EXPECT_GT(holes, 0);
}

TEST(JpegCookie, ShrinksFromAnyShapeToTheLayer) {
  const ColorImage image(301, 77, {255, 188, 0, 255});
  const ScratchFolder folder;
  ASSERT_NE(stbi_write_jpg((folder / "gel.jpg").c_str(), 301, 77, 4, image.pixels.data(), 100), 0);
  const glm::vec3 texel = filled_with(read_color_image(folder / "gel.jpg"), 8).at(7, 7);
  EXPECT_LT(glm::distance(texel, {1, 0.503, 0}), 0.02);
}

}  // namespace
}  // namespace shadowbench
