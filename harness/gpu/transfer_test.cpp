#include <numeric>

#include <gmock/gmock.h>

#include "gpu/metered_commands.hpp"
#include "gpu/uploader.hpp"
#include "testing/test_device.hpp"

namespace shadowbench {
namespace {

class Transfers : public testing::Test {
 protected:
  Transfers() {
    std::iota(words.begin(), words.end(), 1);
    target.reserve(words.size() * 4);
  }

  [[nodiscard]] bool holds_first(std::size_t count) const {
    return std::ranges::equal(std::span(words).first(count),
                              std::span(target.mapped<std::uint32_t>(), count));
  }

  std::vector<std::uint32_t> words = std::vector<std::uint32_t>(300'000);
  Buffer target{test_device(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer};
  Uploader uploader{test_device()};
};

TEST_F(Transfers, ABufferGrowsOnlyWhenItMustAndThenAtLeastDoubles) {
  const std::size_t before = target.capacity();
  EXPECT_FALSE(target.reserve(before));
  EXPECT_TRUE(target.reserve(before + 1));
  EXPECT_GE(target.capacity(), 2 * before);
}

TEST_F(Transfers, UploadsOfAnySizeArriveThoughTheStagingBufferFillsAndGrows) {
  std::size_t sent = 0;
  for (const std::size_t count : {0, 1, 3, 60'000, 60'000, 179'990, 6}) {
    uploader.upload(as_bytes(std::span(words).subspan(sent, count)), target, sent * 4);
    sent += count;
  }
  make_visible_to_host(uploader.commands());
  uploader.flush();
  EXPECT_TRUE(holds_first(words.size()));
}

TEST_F(Transfers, AnImageComesBackAsItWasUploadedAndTheWorkIsTimed) {
  constexpr VkImageLayout SOURCE = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  const DeviceImage image(test_device(), {VK_FORMAT_R8G8B8A8_UNORM, 50, 30,
                                          VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  uploader.upload(as_bytes(std::span(words).first(1500)), image);
  uploader.flush();
  MeteredCommands metered(test_device());
  metered.record([&](VkCommandBuffer commands) {
    const VkBufferImageCopy region = {.imageSubresource = image.layer(0), .imageExtent = {50, 30, 1}};
    image.transition(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, SOURCE);
    vkCmdCopyImageToBuffer(commands, image.handle(), SOURCE, target.handle(), 1, &region);
    make_visible_to_host(commands);
  });
  EXPECT_THAT(metered.submit(), testing::FieldsAre(testing::Gt(0), testing::Gt(0)));
  EXPECT_TRUE(holds_first(1500));
}

void count_destruction(VkDevice /*device*/, int* times, const void* /*allocator*/) {
  ++*times;
}

TEST(Owned, DestroysEachHandleOnceUnlessTheDeviceHung) {
  using Counted = Owned<int*, count_destruction>;
  std::array<int, 3> handles{};
  DeviceHandle parent;
  {
    Counted first(parent, handles.data());
    Counted moved(std::move(first));
    moved = {parent, &handles[1]};
  }
  parent.abandoned = true;
  std::ignore = Counted(parent, &handles[2]);
  EXPECT_THAT(handles, testing::ElementsAre(1, 1, 0));
}

}  // namespace
}  // namespace shadowbench
