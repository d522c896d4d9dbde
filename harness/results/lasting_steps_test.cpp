#include "results/lasting_steps.hpp"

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

struct NoiseShape {
  double spread = 0;
  /// Between one night and the next.
  double correlation = 0;
  /// Of a further part that is new each night.
  double fresh_spread = 0;
};

std::vector<double> correlated_nights(Noise& noise, NoiseShape shape, std::size_t count = 365) {
  std::vector<double> times(count);
  double shared_error = noise.normal();
  for (double& time : times) {
    shared_error = shape.correlation * shared_error +
                   std::sqrt(1 - shape.correlation * shape.correlation) * noise.normal();
    time = 100 * std::exp(shape.spread * shared_error + shape.fresh_spread * noise.normal());
  }
  return times;
}

bool brackets(const LastingStep& step, std::size_t at) {
  return step.last_before < at && at <= step.first_after;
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
    missed_range += brackets(steps[0], at) ? 0 : 1;
    EXPECT_LE(steps[0].first_after - steps[0].last_before, 10);
    EXPECT_NEAR(steps[0].after / steps[0].before, 1.1, 0.03);
  }
  EXPECT_LE(missed_range, 1);
}

TEST(Steps, CorrelatedNoiseHasHardlyAnyAndHidesHardlyAny) {
  std::uint32_t seed = 10;
  for (const NoiseShape shape :
       {NoiseShape{0.036, 0.7}, {0.036, 0.7}, {0.036, 0.5}, {0.02, 0.9}, {0.025, 0.9, 0.025}}) {
    Noise noise(++seed);
    std::size_t false_steps = 0;
    int found = 0;
    for (std::size_t series = 0; series < 32; ++series) {
      std::vector<double> times = correlated_nights(noise, shape);
      false_steps += find_lasting_steps(times).size();
      const std::size_t at = 25 + 10 * series;
      scale_from(times, at, 1.15);
      const std::vector<LastingStep> steps = find_lasting_steps(times);
      found +=
          steps.size() == 1 && brackets(steps[0], at) && steps[0].first_after - steps[0].last_before <= 10
              ? 1
              : 0;
    }
    EXPECT_LE(false_steps, 3) << seed;
    EXPECT_GE(found, 30) << seed;
  }
}

TEST(Steps, SpikesDoNotHideAStepInAShortHistory) {
  std::uint32_t seed = 20;
  for (const NoiseShape shape : {NoiseShape{}, {0.01}, {0.036}, {0.02, 0.7}, {0.036, 0.7}}) {
    Noise noise(++seed);
    int found = 0;
    int found_without_step = 0;
    for (int series = 0; series < 128; ++series) {
      std::vector<double> times = correlated_nights(noise, shape, 20);
      for (int spikes = 0; spikes < 3;) {
        double& time = times[7 + static_cast<std::size_t>(13 * noise.uniform())];
        if (time > 140) continue;
        time *= 1.85;
        ++spikes;
      }
      found_without_step += find_lasting_steps(times).empty() ? 0 : 1;
      scale_from(times, 7, 1.16);
      const std::vector<LastingStep> steps = find_lasting_steps(times);
      found += steps.size() == 1 && brackets(steps[0], 7) && steps[0].after < 1.4 * steps[0].before ? 1 : 0;
    }
    EXPECT_GE(found, 4 * 28) << seed;
    // Twenty nights show too little of a correlation to rule it out.
    EXPECT_LE(found_without_step, shape.correlation > 0 ? 20 : 2) << seed;
  }
}

TEST(Steps, ManyStepsDoNotPassForCorrelation) {
  Noise noise(6);
  std::vector<double> times = correlated_nights(noise, {0.02, 0.5});
  for (std::size_t step = 1; step <= 11; ++step) scale_from(times, 30 * step, step % 3 == 0 ? 0.8 : 1.15);
  const std::vector<LastingStep> steps = find_lasting_steps(times);
  ASSERT_EQ(steps.size(), 11);
  for (std::size_t step = 1; step <= 11; ++step) EXPECT_TRUE(brackets(steps[step - 1], 30 * step)) << step;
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
  scale_from(times, 200, 1.15);
  const std::vector<LastingStep> steps = find_lasting_steps(times);
  ASSERT_EQ(steps.size(), 1);
  EXPECT_EQ(steps[0].at, 200);
}

}  // namespace
}  // namespace shadowbench
