#include "gpu/device.hpp"

#include <gmock/gmock.h>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "io/errors.hpp"
#include "testing/test_device.hpp"

namespace shadowbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<DeviceInfo> sample_devices() {
  return {{.index = 0, .name = "llvmpipe (LLVM 15.0.6, 256 bits)", .type = "software"},
          {.index = 1, .name = "Old Card", .type = "discrete", .problem = "it lacks Vulkan 1.3"},
          {.index = 2, .name = "Intel Xe", .type = "integrated"},
          {.index = 3, .name = "GeForce RTX 4090", .type = "discrete"}};
}

TEST(DeviceChoice, PrefersTheBestUsableGpuAndFallsBackToSoftware) {
  std::vector<DeviceInfo> devices = sample_devices();
  for (const std::uint32_t expected : {3, 2, 0}) {
    EXPECT_EQ(choose_device(devices, ""), expected);
    devices.pop_back();
  }
}

TEST(DeviceChoice, TakesAnIndexOrPartOfANameInAnyCase) {
  EXPECT_EQ(choose_device(sample_devices(), "2"), 2);
  EXPECT_EQ(choose_device(sample_devices(), "4090"), 3);
  EXPECT_EQ(choose_device(sample_devices(), "INTEL"), 2);
  EXPECT_EQ(choose_device(sample_devices(), "lavapipe"), 0);
}

TEST(DeviceChoice, SaysWhyThereIsNoMatch) {
  EXPECT_THAT([] { choose_device(sample_devices(), "radeon"); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("radeon"), HasSubstr("2: Intel Xe"))));
  EXPECT_THAT(
      [] { choose_device(sample_devices(), "old"); },
      ThrowsMessage<DeviceError>(AllOf(HasSubstr("lacks Vulkan 1.3"), HasSubstr("mesa-vulkan-drivers"))));
}

TEST(Validation, FailsOnAMissingBarrier) {
  Buffer buffer(test_device(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer);
  buffer.reserve(4);
  Commands commands(test_device());
  const auto fill = [&](std::uint32_t times) {
    commands.run([&](VkCommandBuffer recording) {
      for (std::uint32_t time = 0; time < times; ++time) vkCmdFillBuffer(recording, buffer.handle(), 0, 4, 7);
      make_visible_to_host(recording);
    });
  };
  fill(1);
  EXPECT_EQ(*buffer.mapped<std::uint32_t>(), 7);
  EXPECT_THAT([&] { fill(2); }, ThrowsMessage<DeviceError>(testing::ContainsRegex("WRITE.AFTER.WRITE")));
}

TEST(Buffer, RefusesMoreThanTheDeviceAllowsWithTheNumbers) {
  Buffer buffer(test_device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream);
  EXPECT_THAT([&] { buffer.reserve(1'000'000'000'000); },
              ThrowsMessage<InputError>(HasSubstr("1000000000000 bytes")));
}

}  // namespace
}  // namespace shadowbench
