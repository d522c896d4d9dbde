#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

#include <gtest/gtest.h>

#include "shadow_cache/culler.hpp"
#include "test_scene.hpp"

namespace {
std::size_t allocations_made = 0;
}

// Not inlined, or GCC takes the pairing of new with free for a mistake.
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations_made;
  return std::malloc(bytes + 1);
}
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace shadow_cache {
namespace {

TEST(Memory, ASteadyFrameAllocatesNothing) {
  for (const std::string_view name : POLICY_NAMES) {
    for (const std::size_t every : {10'000, 105, 7, 4, 1}) {
      const std::size_t at_start = allocations_made;
      PolicyTrial trial(name, grid_scene(20));
      Culler culler;
      const auto play_cycle = [&] {
        for (const float height : {0.1F, 0.5F, 1.0F, 1.0F, 0.5F, 0.0F}) {
          for (std::size_t slot = every - 1; slot < 400; slot += every)
            trial.scene.instances[slot].model[13] = height;
          culler.with_casters(trial.scene.inputs(), trial.policy->plan(trial.scene.inputs()));
        }
      };
      play_cycle();
      play_cycle();
      const std::size_t warmed = allocations_made;
      play_cycle();
      EXPECT_EQ(allocations_made, warmed) << name << " with every " << every << " moving";
      EXPECT_GT(warmed, at_start);
    }
  }
}

TEST(Memory, AddingAndRemovingInstancesRarelyAllocates) {
  for (const char* name : {"precise", "layered"}) {
    PolicyTrial trial(name, grid_scene(40));
    std::vector<TestScene::Instance>& instances = trial.scene.instances;
    int frames_that_allocate = 0;
    for (std::uint32_t frame = 0; frame < 1000; ++frame) {
      const std::size_t slot = std::size_t{frame} * 37 % instances.size();
      const Matrix model = std::exchange(instances[slot], instances.back()).model;
      instances.back() = {2000 + 2 * frame, model};
      instances.push_back({2001 + 2 * frame, model});
      const std::size_t before = allocations_made;
      trial.policy->plan(trial.scene.inputs());
      frames_that_allocate += allocations_made > before ? 1 : 0;
    }
    EXPECT_LT(frames_that_allocate, 50) << name;
  }
}

TEST(Memory, APolicyKeepsUnder256BytesAnInstance) {
  for (const char* name : {"scene", "precise", "layered"}) {
    PolicyTrial trial(name, grid_scene(150));
    for (TestScene::Instance& instance : trial.scene.instances)
      instance.model[13] = instance.id % 50 == 0 ? 0 : 1;
    trial.next();
    trial.scene.instances.push_back({.id = ~0U});
    trial.next();
    trial.scene.instances.erase(trial.scene.instances.begin());
    trial.next();
    EXPECT_GT(trial.policy->bytes_kept(), sizeof(Matrix) * trial.scene.instances.size()) << name;
    EXPECT_LT(trial.policy->bytes_kept(), 256 * trial.scene.instances.size()) << name;
  }
}

}  // namespace
}  // namespace shadow_cache
