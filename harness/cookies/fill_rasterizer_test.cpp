#include "cookies/fill_rasterizer.hpp"

#include <gmock/gmock.h>

#include "cookies/cookie_rig.hpp"

namespace shadowbench {
namespace {

constexpr Rgba OPAQUE_BLACK = {0, 0, 0, 255};
constexpr Rgba OPAQUE_WHITE = {255, 255, 255, 255};

TEST(FillRasterizer, ScalesLinearColourByTintAndGainAndKeepsValuesAboveOne) {
  EXPECT_THAT(filled_with({1, 1, {255, 188, 255, 255}}, 2, 4, {1, 0.5, 0.125}), AllNear(4, 1.006, 0.5));
}

TEST(FillRasterizer, MixesTowardOneAsAlphaFalls) {
  EXPECT_THAT(filled_with({1, 1, {255, 0, 255, 128}}, 2, 3, {1, 1, 0}), AllNear(2.004, 0.498, 0.498));
  EXPECT_THAT(filled_with({1, 1, {255, 0, 90, 0}}, 2, 3, {0, 1, 1}), AllNear(1, 1, 1));
}

TEST(FillRasterizer, KeepsAHugeGainFinite) {
  EXPECT_THAT(filled_with({1, 1, {255, 0, 0, 255}}, 2, 1e30F, glm::vec3(1e30F)), AllNear(65504, 0, 0));
}

TEST(FillRasterizer, StretchesBilinearlyOverTheWholeLayerTopRowFirst) {
  ColorImage image(2, 3, OPAQUE_BLACK);
  image.at(1, 0) = OPAQUE_WHITE;
  const LayerTexels layer = filled_with(image, 12);
  EXPECT_NEAR(layer.at(11, 0).g, 1, 1e-3);
  EXPECT_EQ(layer.at(0, 0).g, 0);
  EXPECT_EQ(layer.at(11, 11).g, 0);
  EXPECT_NEAR(layer.at(7, 3).g, 0.75 * 0.625, 2e-3);
}

TEST(FillRasterizer, LetsNoColourBleedFromTransparentPixels) {
  ColorImage image(2, 1, OPAQUE_WHITE);
  image.at(1, 0) = {255, 0, 0, 0};
  EXPECT_THAT(filled_with(image, 8), AllNear(1, 1, 1));
}

TEST(FillRasterizer, ShrinksFineLinesToTheirMean) {
  // Sampling this at a few places would give 0 or 1. Each texel covers more pixels than lavapipe lets one
  // shader loop over.
  ColorImage image(1024, 1024, OPAQUE_BLACK);
  for (std::uint32_t line = 0; line < 1024; line += 4) {
    for (std::uint32_t along = 0; along < 1024; ++along) {
      image.at(line, along).r = 255;
      image.at(along, line).g = 255;
    }
  }
  EXPECT_THAT(filled_with(image, 3), AllNear(0.25, 0.25, 0));
}

}  // namespace
}  // namespace shadowbench
