// Lavapipe, made to report the lower limits of other devices.
#include <dlfcn.h>
#include <algorithm>
#include <deque>
#include <optional>
#include <random>
#include <span>

#include <gmock/gmock.h>

#include "gpu/buffer.hpp"
#include "gpu/device_image.hpp"
#include "io/errors.hpp"

namespace {

void (*lower_limits)(VkPhysicalDeviceLimits&) = nullptr;

}  // namespace

// This program's calls reach it instead of the loader's function.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(dlsym(RTLD_NEXT, "vkGetPhysicalDeviceProperties2"))(
      device, all);
  if (lower_limits != nullptr) lower_limits(all->properties.limits);
}

namespace shadowbench {
namespace {

class LowLimits : public testing::Test {
 protected:
  LowLimits() {
    lower_limits = [](VkPhysicalDeviceLimits& limits) {
      limits.maxMemoryAllocationCount = 8;
      limits.subPixelPrecisionBits = 4;
    };
    device_.emplace(DeviceOptions{.selector = "llvmpipe", .validate = true});
    lower_limits = nullptr;
  }

  [[nodiscard]] const Device& device() const { return *device_; }

 private:
  std::optional<Device> device_;
};

TEST_F(LowLimits, TheSubPixelBitsAreTheDevicesOwn) {
  EXPECT_EQ(device().info().sub_pixel_bits, 4);
  EXPECT_EQ(Device({.selector = "llvmpipe"}).info().sub_pixel_bits, 8);
}

TEST_F(LowLimits, ThousandsOfTexturesFitInAFewAllocations) {
  std::deque<DeviceImage> textures;
  for (int count = 0; count < 5000; ++count)
    textures.emplace_back(device(), ImageShape{VK_FORMAT_R8G8B8A8_UNORM, 64, 64, VK_IMAGE_USAGE_SAMPLED_BIT});
  EXPECT_NO_THROW(throw_if_validation_failed());
}

TEST_F(LowLimits, OneAllocationTooManyIsRefusedUntilAnotherIsFreed) {
  const auto allocate = [this] { return device().allocate({16U << 20U, 16, ~0U}, MemoryUse::texture); };
  std::vector<OwnedMemory> held(8);
  std::ranges::generate(held, allocate);
  EXPECT_THAT(allocate,
              testing::ThrowsMessage<DeviceError>(testing::HasSubstr("allows 8 memory allocations")));
  held.pop_back();
  EXPECT_NO_THROW(allocate());
}

TEST_F(LowLimits, ASmallMappedBufferGrowsWithoutAskingTheDriverForMemory) {
  const auto new_buffer = [this] {
    return Buffer(device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream);
  };
  // As after a scene that has ended.
  new_buffer().reserve(1);
  std::vector<OwnedMemory> all_other_allocations(7);
  for (OwnedMemory& memory : all_other_allocations)
    memory = device().allocate({16, 16, ~0U}, MemoryUse::device);

  Buffer steady = new_buffer();
  steady.reserve(1);
  const std::span kept(steady.mapped<char>(), steady.capacity());
  std::ranges::fill(kept, 's');
  Buffer growing = new_buffer();
  for (std::size_t bytes = 4096; bytes <= 4U << 20U; bytes *= 2) {
    ASSERT_TRUE(growing.reserve(bytes));
    std::fill_n(growing.mapped<char>(), bytes, 'g');
  }
  EXPECT_EQ(std::ranges::count(kept, 's'), kept.size());
  EXPECT_NO_THROW(throw_if_validation_failed());
}

TEST_F(LowLimits, SharedRangesAreAlignedNeverOverlapAndAreUsedAgain) {
  struct Held {
    OwnedMemory memory;
    VkDeviceSize size = 0;
  };
  std::mt19937 random(1);
  std::vector<Held> held(64);
  // These ranges come to 5 GB in all, and some stay for a long time.
  for (int round = 0; round < 10'000; ++round) {
    Held& replaced = held[random() % (1 + random() % held.size())];
    replaced = {};
    const VkMemoryRequirements needs{1 + random() % (1U << 20U), random() % 2 == 0 ? 256U : 65536U, ~0U};
    OwnedMemory memory = device().allocate(needs, MemoryUse::texture);
    ASSERT_EQ(memory->offset % needs.alignment, 0);
    ASSERT_LE(memory->offset + needs.size, 32U << 20U);
    ASSERT_TRUE(std::ranges::none_of(held, [&](const Held& other) {
      return other.size > 0 && other.memory->handle == memory->handle &&
             other.memory->offset < memory->offset + needs.size &&
             memory->offset < other.memory->offset + other.size;
    }));
    replaced = {std::move(memory), needs.size};
  }
}

}  // namespace
}  // namespace shadowbench
