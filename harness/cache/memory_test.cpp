#include <cmath>
#include <cstdlib>
#include <new>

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

/// Boxes two units apart on a square, with the lamps above it.
TestScene grid_scene(std::uint32_t side) {
  TestScene scene;
  scene.lights = {{.id = 1, .position = {10, 3, 10}},
                  {.id = 2, .kind = LightKind::spot, .position = {20, 6, 10}}};
  scene.instances.clear();
  for (std::uint32_t z = 0; z < side; ++z) {
    for (std::uint32_t x = 0; x < side; ++x) {
      scene.instances.push_back(
          {z * side + x, placed_at(2 * static_cast<float>(x), 0, 2 * static_cast<float>(z))});
    }
  }
  return scene;
}

TEST(Memory, ASteadyFrameAllocatesNothing) {
  for (const std::string_view name : POLICY_NAMES) {
    for (const std::size_t every : {10'000, 105, 7, 1}) {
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

TEST(Memory, APolicyKeepsUnder256BytesAnInstance) {
  for (const char* name : {"scene", "precise", "layered"}) {
    PolicyTrial trial(name, grid_scene(150));
    for (TestScene::Instance& instance : trial.scene.instances)
      instance.model[13] = instance.id % 50 == 0 ? 0 : 1;
    trial.next();
    trial.scene.instances.pop_back();
    trial.next();
    EXPECT_GT(trial.policy->bytes_kept(), sizeof(Matrix) * trial.scene.instances.size()) << name;
    EXPECT_LT(trial.policy->bytes_kept(), 256 * trial.scene.instances.size()) << name;
  }
}

}  // namespace
}  // namespace shadow_cache
