#include "image/texel_ages.hpp"

#include <array>
#include <string>

#include <gtest/gtest.h>

namespace shadowbench {
namespace {

/// One texel's values, a letter a frame, with '.' for never drawn. Gives its ages, with W for wrong.
std::string ages_over_time(std::string_view actual, std::string_view expected) {
  TexelAges ages(1, 1, '.');
  std::string found;
  for (std::size_t frame = 0; frame < actual.size(); ++frame) {
    const Lateness one =
        ages.judge(Image<std::uint32_t>(1, 1, actual[frame]), Image<std::uint32_t>(1, 1, expected[frame]));
    found += one.wrong > 0 ? "W" : std::to_string(one.oldest);
  }
  return found;
}

TEST(TexelAges, TellRightFromLateFromWrong) {
  const std::vector<std::array<std::string_view, 3>> cases = {
      {"abc", "abc", "000"},
      {"aaab", "abbb", "0120"},
      {"..a", "aaa", "120"},
      {"aaaad", "abcdd", "01230"},
      // A value that was right on an earlier frame, but arrives after it, was never right in the map.
      {"aabc", "abcc", "01W0"},
      {"aba", "abb", "00W"},
      {"a.", "aa", "0W"},
      {"aaaa", "abab", "0101"}};
  for (const auto& [actual, expected, ages] : cases)
    EXPECT_EQ(ages_over_time(actual, expected), ages) << actual;
}

TEST(TexelAges, AreKeptByPlaceThroughSkippedAndUnwatchedFrames) {
  TexelAges ages(4, 2);
  const TexelAges::Area corner{2, 1, 2, 1};
  using Pair = std::array<std::uint32_t, 2>;
  const auto bytes = [](const Pair& pair) { return std::as_bytes(std::span(pair)); };
  EXPECT_EQ(ages.judge(corner, bytes({0, 0}), bytes({5, 0})).late, 1);
  EXPECT_EQ(ages.judge(corner, bytes({0, 0}), bytes({5, 5}), 3).age_sum, 5 + 1);
  ages.pass_over(corner, bytes({0, 7}));
  EXPECT_EQ(ages.judge(corner, bytes({0, 7}), bytes({5, 5})).age_sum, 6 + 1);
  ages.restart({2, 1, 1, 1});
  EXPECT_EQ(ages.ages().pixels, (std::vector<std::uint32_t>{0, 0, 0, 0, 0, 0, 0, 1}));
}

}  // namespace
}  // namespace shadowbench
