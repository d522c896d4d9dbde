#include "image/view_comparison.hpp"

#include <gtest/gtest.h>

#include "image/view_pictures.hpp"

namespace shadowbench {
namespace {

constexpr Rgba LIT_FLOOR = {200, 180, 160, 255};
constexpr Rgba SHADED_FLOOR = {40, 40, 40, 255};

/// A floor of 100 x 100 pixels with a square shadow.
ColorImage floor_with_shadow(std::uint32_t left, std::uint32_t side, Rgba shade = SHADED_FLOOR) {
  ColorImage view(100, 100, LIT_FLOOR);
  for (std::uint32_t y = 50; y < 50 + side; ++y) std::fill_n(&view.at(left, y), side, shade);
  return view;
}

TEST(ViewComparison, ForgivesRoundingButNotADimmerLight) {
  const ColorImage golden(100, 100, LIT_FLOOR);
  EXPECT_TRUE(compare_views(golden, {100, 100, {203, 177, 161, 255}}).matches());
  for (const Rgba dimmer : {Rgba{196, 180, 160, 255}, Rgba{200, 176, 160, 255}, Rgba{200, 180, 156, 255}}) {
    EXPECT_EQ(compare_views(golden, {100, 100, dimmer}).wrong, 10'000);
  }
}

TEST(ViewComparison, ForgivesAnEdgeThatMovesByOnePixelButNotByTwo) {
  const ViewComparison nudged = compare_views(floor_with_shadow(40, 20), floor_with_shadow(41, 20));
  EXPECT_TRUE(nudged.matches());
  EXPECT_EQ(nudged.forgiven, 40);
  const ViewComparison moved = compare_views(floor_with_shadow(40, 20), floor_with_shadow(42, 20));
  EXPECT_FALSE(moved.matches());
  EXPECT_EQ(mismatch_text(moved), "80 of 10000 pixels differ, 4 of them only as a shifted edge would");
}

TEST(ViewComparison, CatchesASmallShadowThatIsMissingOrExtra) {
  const ColorImage bare(100, 100, LIT_FLOOR);
  EXPECT_TRUE(compare_views(bare, floor_with_shadow(40, 3)).matches());
  EXPECT_FALSE(compare_views(bare, floor_with_shadow(40, 4)).matches());
  EXPECT_FALSE(compare_views(floor_with_shadow(40, 4), bare).matches());
}

TEST(ViewComparison, CatchesFineStripesThatShiftAsAWhole) {
  const auto stripes = [](std::uint32_t phase) {
    ColorImage view(100, 100, LIT_FLOOR);
    for (std::size_t index = phase; index < view.pixels.size(); index += 2) view.pixels[index] = SHADED_FLOOR;
    return view;
  };
  const ViewComparison comparison = compare_views(stripes(0), stripes(1));
  EXPECT_EQ(comparison.wrong, 0);
  EXPECT_FALSE(comparison.matches());
}

TEST(ViewComparison, ForgivesNothingOnOneDevice) {
  EXPECT_EQ(
      compare_views_exactly(floor_with_shadow(40, 1), floor_with_shadow(40, 1, {40, 41, 40, 255})).wrong, 1);
}

TEST(ViewPictures, PutTheStaleViewOnTheLeftWithALineAroundItsGhost) {
  // Each view is enlarged six times, so the ghost spans 240 to 360 across and 300 to 420 down.
  const ColorImage picture = stale_beside_correct(floor_with_shadow(40, 20), {100, 100, LIT_FLOOR});
  ASSERT_EQ(picture.width, 1208);
  EXPECT_EQ(picture.at(300, 360), SHADED_FLOOR);
  EXPECT_LT(picture.at(235, 360).g, 60);
  EXPECT_GT(picture.at(235, 360).r, 220);
  EXPECT_EQ(picture.at(225, 360), LIT_FLOOR);
  EXPECT_EQ(picture.at(608 + 235, 360), LIT_FLOOR);
  EXPECT_EQ(picture.at(608 + 300, 360), LIT_FLOOR);
}

}  // namespace
}  // namespace shadowbench
