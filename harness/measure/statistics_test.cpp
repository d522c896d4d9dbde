#include "measure/statistics.hpp"

#include <gtest/gtest.h>

#include "testing/noise.hpp"

namespace shadowbench {
namespace {

TEST(Statistics, SummarizesKnownValues) {
  const TimeSummary times = summarize({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 66}});
  EXPECT_EQ(times.median, 6);
  EXPECT_EQ(times.mean, 11);
  EXPECT_EQ(times.p95, 38);
  EXPECT_LT(times.low, 6);
  EXPECT_GT(times.high, 6);
}

TEST(Statistics, OneBlockBoundsTheMedianOnlyByItsExtremes) {
  const TimeSummary times = summarize({{3, 1, 2}});
  EXPECT_EQ(times.low, 1);
  EXPECT_EQ(times.high, 3);
  EXPECT_EQ(summarize({{5}}).high, 5);
}

/// Of 300 runs whose samples keep `memory` of the one before, how many intervals hold the true median.
int runs_covered(double memory, std::size_t block_length) {
  Noise noise(1);
  int covered = 0;
  for (int run = 0; run < 300; ++run) {
    SampleBlocks blocks(600 / block_length, std::vector<double>(block_length));
    double mood = noise.normal() / std::sqrt(1 - memory * memory);
    for (std::vector<double>& block : blocks) {
      for (double& sample : block) sample = mood = memory * mood + noise.normal();
    }
    const TimeSummary times = summarize(blocks);
    covered += times.low <= 0 && 0 <= times.high ? 1 : 0;
  }
  return covered;
}

TEST(Statistics, IntervalHoldsUnderCorrelatedSamples) {
  EXPECT_GE(runs_covered(0, 30), 280);
  EXPECT_GE(runs_covered(0.9, 30), 270);
  EXPECT_GE(runs_covered(0.9, 3), 270);
}

TEST(Statistics, RunningBoundsNeedEightValuesThatAgree) {
  std::vector<double> values = {1, 2, 3, 4, 5, 6, 7};
  EXPECT_FALSE(running_lower_bound(values, 0.025));
  values.push_back(8);
  EXPECT_EQ(running_lower_bound(values, 0.025), 1);
  EXPECT_EQ(running_upper_bound(values, 0.025), 8);
  EXPECT_FALSE(running_lower_bound(values, 0.025 / 32));
}

TEST(Statistics, RunningBoundSurvivesALookAfterEveryValue) {
  Noise noise(2);
  int ever_wrong = 0;
  for (int run = 0; run < 400; ++run) {
    std::vector<double> values;
    bool wrong = false;
    while (values.size() < 80 && !wrong) {
      values.push_back(noise.normal());
      wrong = running_lower_bound(values, 0.025).value_or(-1) > 0;
    }
    ever_wrong += wrong ? 1 : 0;
  }
  EXPECT_LE(ever_wrong, 10);
}

}  // namespace
}  // namespace shadowbench
