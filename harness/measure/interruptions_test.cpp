#include "measure/interruptions.hpp"

#include <ctime>
#include <vector>

#include <gmock/gmock.h>

namespace shadowbench {
namespace {

TEST(Interruptions, AScriptKeepsAFrameThatIsSlowInEveryPass) {
  std::vector<double> samples = {1, 9000, 7000, 3, 8000, 20};
  mend_script_samples(samples, 3);
  EXPECT_THAT(samples, testing::ElementsAre(1, 9000, 20, 3, 8000, 20));
}

TEST(Interruptions, SteadyWorkKeepsASlowFrameThatTheThreadRanFor) {
  const InterruptionWatch watch;
  const std::clock_t start = std::clock();
  while (std::clock() - start < CLOCKS_PER_SEC / 50) continue;
  std::vector<double> samples = {1, 1, 5000};
  watch.mend(samples);
  EXPECT_EQ(samples.back(), 5000);
}

}  // namespace
}  // namespace shadowbench
