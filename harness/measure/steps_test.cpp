#include "measure/steps.hpp"

#include <gtest/gtest.h>

#include "testing/noise.hpp"

namespace shadowbench {
namespace {

std::vector<double> nights(Noise& noise, double spread, double spike_chance = 0, std::size_t count = 365) {
  std::vector<double> times(count);
  for (double& time : times) {
    time = 100 * std::exp(spread * noise.normal()) * (noise.uniform() < spike_chance ? 1.6 : 1);
  }
  return times;
}

void scale_from(std::vector<double>& times, std::size_t first, double factor) {
  for (std::size_t run = first; run < times.size(); ++run) times[run] *= factor;
}

TEST(Steps, FlatNoiseHasNone) {
  Noise noise(1);
  for (int series = 0; series < 20; ++series) {
    for (const double spread : {0.0, 0.02, 0.1}) {
      for (const double spikes : {0.0, 0.05, 0.3}) {
        EXPECT_EQ(find_lasting_steps(nights(noise, spread, spikes)).size(), 0) << spread << " " << spikes;
      }
    }
  }
}

TEST(Steps, APlantedStepIsFoundInsideItsRange) {
  Noise noise(2);
  int missed_range = 0;
  for (std::size_t at = 20; at < 350; at += 11) {
    std::vector<double> times = nights(noise, 0.03, 0.02);
    scale_from(times, at, 1.1);
    const std::vector<LastingStep> steps = find_lasting_steps(times);
    ASSERT_EQ(steps.size(), 1) << at;
    missed_range += steps[0].last_before < at && at <= steps[0].first_after ? 0 : 1;
    EXPECT_LE(steps[0].first_after - steps[0].last_before, 10);
    EXPECT_NEAR(steps[0].after / steps[0].before, 1.1, 0.03);
  }
  EXPECT_LE(missed_range, 1);
}

TEST(Steps, ARegressionAndItsFixAreBothPlacedExactly) {
  Noise noise(3);
  std::vector<double> times = nights(noise, 0.01);
  scale_from(times, 100, 1.25);
  scale_from(times, 108, 0.8);
  const std::vector<LastingStep> steps = find_lasting_steps(times);
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0].last_before, 99);
  EXPECT_EQ(steps[0].first_after, 100);
  EXPECT_EQ(steps[1].at, 108);
  EXPECT_LT(steps[1].after, steps[1].before);
}

TEST(Steps, AChangeCountsOnceItHasLastedFiveRuns) {
  for (const std::size_t count : {10U, 365U}) {
    for (const std::size_t lasted : {1U, 4U, 5U}) {
      Noise noise(4);
      std::vector<double> times = nights(noise, 0.01, 0, count);
      scale_from(times, count - lasted, 1.5);
      EXPECT_EQ(find_lasting_steps(times).size(), lasted / 5) << count << " " << lasted;
    }
  }
}

TEST(Steps, SlowDriftIsNoStep) {
  Noise noise(5);
  std::vector<double> times = nights(noise, 0.01);
  for (std::size_t run = 0; run < times.size(); ++run) scale_from(times, run, 1.001);
  EXPECT_TRUE(find_lasting_steps(times).empty());
}

}  // namespace
}  // namespace shadowbench
