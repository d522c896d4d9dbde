#include "image/close_up.hpp"

#include <gtest/gtest.h>

#include "image/view_pictures.hpp"

namespace shadowbench {
namespace {

TEST(CloseUp, IsOfTheFaceWithMostWrongTexelsAndPointsAtOne) {
  constexpr std::uint32_t SIDE = 32;
  const DepthImage expected(6 * SIDE, SIDE, 0.5F);
  DepthImage actual = expected;
  Image<TexelMatch> texels(expected.width, SIDE, TexelMatch::same);
  for (std::uint32_t y = 0; y < SIDE; ++y) texels.at(2, y) = TexelMatch::forgiven;
  EXPECT_FALSE(close_up(difference_pictures(expected, actual, texels)));

  for (const auto& [x, y] : {std::pair{5U, 5U}, {4 * SIDE + 24, 8}, {4 * SIDE + 24, 9}}) {
    actual.at(x, y) = 1;
    texels.at(x, y) = TexelMatch::wrong;
  }
  const DifferencePictures whole = difference_pictures(expected, actual, texels);
  const CloseUp near = close_up(whole).value();
  const ColorImage& face = near.pictures.actual;
  EXPECT_EQ(face.width, (whole.actual.width + 2) / 6 - 2);
  EXPECT_NEAR(near.x, 24.5 / SIDE, 0.02);
  const auto x = static_cast<std::uint32_t>(near.x * face.width);
  const auto y = static_cast<std::uint32_t>(near.y * face.height);
  EXPECT_NE(face.at(x, y), near.pictures.expected.at(x, y));
}

TEST(CloseUp, KeepsAllOfALitView) {
  const ColorImage expected(640, 90, {255, 0, 0, 255});
  ColorImage actual = expected;
  actual.at(63, 44) = {0, 0, 0, 255};
  const CloseUp near =
      close_up(view_difference_pictures(expected, actual, compare_views_exactly(expected, actual))).value();
  EXPECT_EQ(near.pictures.actual, actual);
  EXPECT_NEAR(near.x, 0.1, 0.002);
}

}  // namespace
}  // namespace shadowbench
