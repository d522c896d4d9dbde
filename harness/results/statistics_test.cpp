#include "results/statistics.hpp"

#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include "testing/noise.hpp"

namespace shadowbench {
namespace {

TEST(Statistics, SummarizesKnownValues) {
  const TimeSummary times = summarize({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 66}});
  EXPECT_EQ(times.median, 6);
  EXPECT_EQ(times.mean, 11);
  EXPECT_EQ(times.p95, 38);
  EXPECT_LT(times.interval.value().low, 6);
  EXPECT_GT(times.interval.value().high, 6);
}

TEST(Statistics, FiveSamplesGiveNoInterval) {
  EXPECT_FALSE(summarize({{5}}).interval);
  EXPECT_FALSE(summarize({{1}, {2}, {3}, {4}, {5}}).interval);
  EXPECT_TRUE(summarize({{1}, {2}, {3}, {4}, {5}, {6}}).interval);
}

TEST(Statistics, FewBlocksBoundTheMedianOnlyByTheExtremes) {
  std::vector<double> block(200);
  std::iota(block.begin(), block.end(), 1);
  const Interval interval = summarize(SampleBlocks(5, block)).interval.value();
  EXPECT_EQ(interval.low, 1);
  EXPECT_EQ(interval.high, 200);
}

/// Of 300 runs whose samples keep `memory` of the one before, how many intervals hold the true median.
int runs_covered(double memory, std::size_t block_length, std::size_t samples = 600) {
  Noise noise(1);
  int covered = 0;
  for (int run = 0; run < 300; ++run) {
    SampleBlocks blocks(samples / block_length, std::vector<double>(block_length));
    double shared_error = noise.normal() / std::sqrt(1 - memory * memory);
    for (std::vector<double>& block : blocks) {
      for (double& sample : block) sample = shared_error = memory * shared_error + noise.normal();
    }
    const Interval interval = summarize(blocks).interval.value();
    covered += interval.low <= 0 && 0 <= interval.high ? 1 : 0;
  }
  return covered;
}

TEST(Statistics, IntervalHoldsUnderCorrelatedSamples) {
  EXPECT_GE(runs_covered(0, 30), 280);
  EXPECT_GE(runs_covered(0.9, 30), 270);
  EXPECT_GE(runs_covered(0.9, 3), 270);
}

TEST(Statistics, IntervalHoldsInTheShortestRuns) {
  for (std::size_t samples = 6; samples <= 12; ++samples)
    EXPECT_GE(runs_covered(0, 1, samples), 280) << samples;
  EXPECT_GE(runs_covered(0.3, 2, 12), 280);
}

/// Forty frames, of which the last ten take about 100 and the rest about 1.
std::vector<double> half_still_passes(std::size_t passes, Noise& noise) {
  std::vector<double> samples(40 * passes);
  for (std::size_t index = 0; index < samples.size(); ++index)
    samples[index] = (index % 40 < 30 ? 1 : 100) * (1 + 0.1 * noise.normal());
  return samples;
}

TEST(Statistics, AScriptsIntervalsHoldItsMeanAndLeaveOutHowItsFramesDiffer) {
  Noise noise(3);
  for (const std::size_t passes : {2, 3, 7, 25}) {
    int covered = 0;
    double widest = 0;
    for (int run = 0; run < 200; ++run) {
      const TimeSummary times = summarize_script(half_still_passes(passes, noise), 40);
      const Interval mean = times.judged_interval().value();
      covered += mean.low <= 25.75 && 25.75 <= mean.high ? 1 : 0;
      widest = std::max({widest, mean.high - mean.low, times.interval.value().high - times.interval->low});
    }
    EXPECT_GE(covered, passes < 6 ? 165 : 184) << passes;
    EXPECT_LT(widest, 15) << passes;
  }
  const TimeSummary once = summarize_script(half_still_passes(1, noise), 40);
  EXPECT_FALSE(once.interval || once.mean_interval);
}

TEST(Statistics, OneInterruptionIsNotAScriptsDearestFrame) {
  const DearestFrame dearest = summarize_script(std::vector<double>{1, 5, 900, 1, 6, 2}, 3).dearest.value();
  EXPECT_EQ(std::pair(dearest.us, dearest.frame), std::pair(5.0, 2U));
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
