#include <cstdint>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "shadow_cache/policy.hpp"

namespace portable_cache {
std::vector<std::uint32_t> plan_digest(std::string_view name, std::uint32_t seed);
}

namespace shadow_cache {

std::vector<std::uint32_t> plan_digest(std::string_view name, std::uint32_t seed);

TEST(Portable, GivesThePlansOfTheVectorInstructions) {
  for (const std::string_view name : POLICY_NAMES) {
    for (std::uint32_t seed = 0; seed < 9; ++seed) {
      const std::vector<std::uint32_t> portable = portable_cache::plan_digest(name, seed);
      EXPECT_GT(portable.size(), 1000U);
      EXPECT_TRUE(plan_digest(name, seed) == portable) << name << ", seed " << seed;
    }
  }
}

}  // namespace shadow_cache
