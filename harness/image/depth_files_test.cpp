#include "image/depth_files.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "image/color_files.hpp"
#include "image/depth_encoding.hpp"
#include "image/depth_pictures.hpp"
#include "testing/folders.hpp"
#include "testing/noise.hpp"
#include "testing/refusal.hpp"

namespace shadowbench {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

DepthImage noisy_depths() {
  Noise noise(1);
  DepthImage depths(7, 5);
  for (float& depth : depths.pixels) depth = static_cast<float>(noise.uniform());
  depths.at(0, 0) = 0;
  depths.at(1, 0) = 1;
  return depths;
}

std::string depth_refusal(std::string_view bytes) {
  return refusal_of([bytes] { decode_depth_image(bytes, "map"); });
}

TEST(DepthFiles, APngKeepsSixteenBitsAndAPfmAll) {
  const DepthImage depths = noisy_depths();
  EXPECT_EQ(decode_depth_image(encode_pfm(depths), "map"), depths);
  const DepthImage unpacked = decode_depth_image(encode_png(pack_depths(depths)), "map");
  EXPECT_THAT(unpacked.pixels, Pointwise(FloatNear(0.51F / 65535), depths.pixels));
  EXPECT_EQ(unpacked.at(1, 0), 1);
}

TEST(DepthFiles, ReadsPfmsAsOtherProgramsWriteThem) {
  const std::string half = "\0\0\0\x3f"s;
  const std::string one = "\0\0\x80\x3f"s;
  const std::vector<std::string> files = {
      "Pf\n1 2\n-1.0\n" + half + one,
      "Pf\r\n1 2\r\n-1\r\n" + half + one,
      "Pf 1\n2 -1.000000e+00 " + half + one,
      "Pf\n1 2\n1.0\n\x3f\0\0\0\x3f\x80\0\0"s,
      "PF\n1 2\n-1\n" + half + half + half + one + one + one,
  };
  for (const std::string& file : files)
    EXPECT_THAT(decode_depth_image(file, "map").pixels, ElementsAre(1, 0.5));
}

TEST(DepthFiles, SaysWhyAFileHoldsNoDepths) {
  EXPECT_EQ(depth_refusal("GIF89a"), "map: not a PFM or PNG image");
  EXPECT_THAT(depth_refusal("Pf\n-1 2\n-1\n"), HasSubstr("needs a width"));
  EXPECT_THAT(depth_refusal("Pf\n0 2\n-1\n"), HasSubstr("no pixels"));
  EXPECT_THAT(depth_refusal("Pf\n90000 90000\n-1\n"), HasSubstr("past the limit"));
  EXPECT_THAT(depth_refusal("Pf\n2 2\n-1\nabcd"), HasSubstr("takes 16 bytes of pixels, and it has 4"));
  EXPECT_THAT(depth_refusal("PF\n1 1\n-1\naaaabbbbcccc"), HasSubstr("channels differ"));
  EXPECT_THAT(depth_refusal(encode_pfm({1, 1, NAN})), HasSubstr("(0, 0) is nan"));
  EXPECT_THAT(depth_refusal(encode_pfm({1, 1, -INFINITY})), HasSubstr("(0, 0) is -inf"));
  EXPECT_THAT(depth_refusal(encode_png(depth_preview(noisy_depths()))), HasSubstr("a picture, not depths"));
}

TEST(DepthFiles, RefusesEveryTruncationAndEveryDamagedByteOfAPng) {
  const std::string png = encode_png(pack_depths(noisy_depths()));
  const std::string pfm = encode_pfm(noisy_depths());
  for (std::size_t size = 0; size < pfm.size(); ++size)
    EXPECT_NE(depth_refusal(pfm.substr(0, size)), "accepted");
  for (std::size_t at = 0; at < png.size(); ++at) {
    EXPECT_NE(depth_refusal(png.substr(0, at)), "accepted") << at;
    std::string damaged = png;
    damaged[at] ^= 0x10;
    EXPECT_NE(depth_refusal(damaged), "accepted") << at;
  }
}

TEST(DepthFiles, ReadsSixteenBitGreyPngsAndNoCoarserOnes) {
  const std::filesystem::path folder = public_files() / "png";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  const DepthImage plain = read_depth_image(folder / "basn0g16.png");
  EXPECT_EQ(read_depth_image(folder / "basi0g16.png"), plain);
  EXPECT_FLOAT_EQ(plain.at(1, 0), 2304.0F / 65535);
  EXPECT_THROW(read_depth_image(folder / "basn0g08.png"), InputError);
  EXPECT_THROW(read_depth_image(folder / "basn2c16.png"), InputError);
}

TEST(DepthEncodings, AllGiveTheDistanceToAWall) {
  // A wall 4 units along the axis, in a 2 x 2 face with planes at 1 and 10.
  const float distance = 4 * std::sqrt(1.5F);
  const float hardware = 10.0F * (4 - 1) / (4 * (10 - 1));
  for (const auto& [kind, stored] : {std::pair{DepthKind::linear, distance / 10},
                                     {DepthKind::distance, distance},
                                     {DepthKind::planar, 0.4F},
                                     {DepthKind::hardware, hardware},
                                     {DepthKind::reversed, 1 - hardware}}) {
    for (const std::uint32_t width : {2, 12}) {
      EXPECT_THAT(decoded_depths({width, 2, stored}, {kind, 1, 10}, 10).pixels,
                  testing::Each(FloatNear(distance / 10, 1e-6F)));
    }
  }
}

TEST(DepthEncodings, AClearedTexelIsOne) {
  EXPECT_EQ(decoded_depths({1, 1, 1}, {DepthKind::hardware, 1, 10}, 10).at(0, 0), 1);
  EXPECT_EQ(decoded_depths({1, 1, 0}, {DepthKind::reversed, 1, 10}, 10).at(0, 0), 1);
  EXPECT_EQ(decoded_depths({1, 1, INFINITY}, {DepthKind::distance, 1, 10}, 10).at(0, 0), 1);
  EXPECT_EQ(decoded_depths({1, 1, INFINITY}, {}, 10).at(0, 0), 1);
}

TEST(DepthPictures, TheHeatMapTellsNearerFromFarther) {
  const DepthImage expected(2, 1, 0.5F);
  DepthImage actual = expected;
  actual.pixels = {0.2F, 0.8F};
  const auto [before, after, heat] = difference_pictures(expected, actual, {2, 1, TexelMatch::wrong});
  EXPECT_TRUE(same_size(before, heat) && same_size(after, heat));
  EXPECT_GT(heat.at(0, 0).r, heat.at(0, 0).b + 100);
  EXPECT_GT(heat.at(heat.width - 1, 0).b, heat.at(heat.width - 1, 0).r + 100);
}

}  // namespace
}  // namespace shadowbench
