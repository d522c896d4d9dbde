#include "image/depth_comparison.hpp"

#include <gmock/gmock.h>

namespace shadowbench {
namespace {

DepthImage with_box(DepthImage map, std::uint32_t left, std::uint32_t top, std::uint32_t side, float depth) {
  for (std::uint32_t y = top; y < top + side; ++y) std::fill_n(&map.at(left, y), side, depth);
  return map;
}

/// A sloping floor with a square caster in front of it.
DepthImage courtyard(float caster_depth = 0.4F, std::uint32_t caster_left = 10) {
  DepthImage map(64, 64);
  for (std::uint32_t y = 0; y < 64; ++y)
    std::fill_n(&map.at(0, y), 64, 0.9F - 0.004F * static_cast<float>(y));
  return with_box(map, caster_left, 10, 30, caster_depth);
}

TEST(DepthComparison, PassesRoundingDifferences) {
  DepthImage actual = courtyard();
  for (float& depth : actual.pixels) depth += 5e-4F;
  EXPECT_TRUE(compare_depths(courtyard(), actual).matches());
}

TEST(DepthComparison, ForgivesTexelsThatFlipAtASilhouette) {
  DepthImage actual = with_box(courtyard(), 9, 20, 1, 0.4F);
  actual.at(39, 30) = actual.at(40, 30);
  const DepthComparison comparison = compare_depths(courtyard(), actual);
  EXPECT_TRUE(comparison.matches());
  EXPECT_EQ(comparison.forgiven, 2);
}

TEST(DepthComparison, AllowsForTheHiddenSlopeOfASurfaceOneTexelWide) {
  const auto with_pebble = [](std::uint32_t side, float depth) {
    return with_box(courtyard(), 50, 50, side, depth);
  };
  EXPECT_TRUE(compare_depths(with_pebble(1, 0.3F), with_pebble(1, 0.2988F)).matches());
  EXPECT_FALSE(compare_depths(with_pebble(1, 0.3F), with_pebble(1, 0.2978F)).matches());
  EXPECT_FALSE(compare_depths(with_pebble(2, 0.3F), with_pebble(2, 0.2988F)).matches());
}

TEST(DepthComparison, AllowsASlopeToSlideByWhatTheDeviceSnapsUpToTheEndOfTheRange) {
  const auto floor_slid_by = [](float texels) {
    DepthImage map(64, 64);
    for (std::uint32_t y = 0; y < 64; ++y)
      std::fill_n(&map.at(0, y), 64,
                  std::clamp(1.497F - 0.05F * (static_cast<float>(y) + texels), 0.1F, 1.0F));
    return map;
  };
  const auto passes = [&](float texels, std::uint32_t bits) {
    return compare_depths(floor_slid_by(0), floor_slid_by(texels), {.sub_pixel_bits = bits}).matches();
  };
  EXPECT_TRUE(passes(1.0F / 256, 8));
  EXPECT_FALSE(passes(1.0F / 16, 8));
  EXPECT_TRUE(passes(1.0F / 16, 4));
  EXPECT_FALSE(passes(1.0F / 4, 4));
}

TEST(DepthComparison, FailsACasterOfAnySizeThatMovesByThreeThousandthsOfTheRange) {
  for (const std::uint32_t side : {1, 2, 3, 12}) {
    for (const float shift : {-0.003F, 0.003F}) {
      for (const DepthImage& behind : {courtyard(), DepthImage(64, 64, 1)}) {
        const DepthComparison comparison = compare_depths(with_box(behind, 45, 45, side, 0.3F),
                                                          with_box(behind, 45, 45, side, 0.3F + shift));
        EXPECT_EQ(comparison.wrong, side * side);
        EXPECT_NEAR(comparison.worst, shift, 1e-6);
      }
    }
  }
}

TEST(DepthComparison, FailsASmallCasterThatVanishesOrAppears) {
  for (const std::uint32_t side : {1, 2, 3}) {
    const DepthImage with_pebble = with_box(courtyard(), 50, 50, side, 0.3F);
    EXPECT_FALSE(compare_depths(with_pebble, courtyard()).matches()) << side;
    EXPECT_FALSE(compare_depths(courtyard(), with_pebble).matches()) << side;
  }
}

TEST(DepthComparison, FailsACasterThatMovesSidewaysByOneTexel) {
  EXPECT_FALSE(compare_depths(courtyard(), courtyard(0.4F, 11)).matches());
}

TEST(DepthComparison, ForgivesOnlyAFewLoneSpecksAndOnlyWhenAsked) {
  const DepthTolerance cutouts{.specks = true};
  DepthImage actual = with_box(courtyard(), 50, 50, 1, 0.3F);
  EXPECT_TRUE(compare_depths(courtyard(), actual, cutouts).matches());
  EXPECT_FALSE(compare_depths(courtyard(), with_box(actual, 50, 50, 2, 0.3F), cutouts).matches());
  for (std::uint32_t x = 2; x < 20; x += 4) actual.at(x, 55) = 0.3F;
  EXPECT_FALSE(compare_depths(courtyard(), actual, cutouts).matches());
}

TEST(DepthComparison, TakesNoExcuseFromANeighbouringFace) {
  const DepthImage expected = with_box(DepthImage(48, 8, 1), 0, 0, 8, 0.5F);
  const DepthComparison comparison = compare_depths(expected, with_box(expected, 8, 3, 1, 0.5F));
  EXPECT_EQ(mismatch_text(comparison),
            "1 texel differs; the worst, at (0, 3) of face -x, is 50.00% of the range nearer");
}

}  // namespace
}  // namespace shadowbench
