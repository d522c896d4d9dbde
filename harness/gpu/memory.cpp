#include "gpu/memory.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "io/errors.hpp"

namespace shadowbench {
namespace {

constexpr VkDeviceSize SHARED_BLOCK_BYTES = 32U << 20U;
constexpr VkDeviceSize MOST_SHARING_BYTES = SHARED_BLOCK_BYTES / 4;

/// The properties to look for, best first.
std::array<VkMemoryPropertyFlags, 2> memory_choices(MemoryUse use) {
  constexpr VkMemoryPropertyFlags MAPPED =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  if (use == MemoryUse::stream) return {MAPPED | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, MAPPED};
  if (use == MemoryUse::transfer) return {MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPED};
  return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
}

}  // namespace

/// One allocation, and which parts of it are unused.
class MemoryBlock : public std::enable_shared_from_this<MemoryBlock> {
 public:
  MemoryBlock(const DeviceHandle& device, VkDeviceMemory memory, VkDeviceSize size,
              std::uint32_t& allocations)
      : memory_(device, memory), gaps_{{0, size}}, allocations_(++allocations) {}
  MemoryBlock(const MemoryBlock&) = delete;
  MemoryBlock& operator=(const MemoryBlock&) = delete;
  ~MemoryBlock() { --allocations_; }

  void map(VkDevice device) {
    void* start = nullptr;
    vk_check(vkMapMemory(device, memory_, 0, VK_WHOLE_SIZE, 0, &start), "map memory");
    mapped_ = static_cast<std::byte*>(start);
  }

  /// The start of the first gap that holds `size` bytes, which are in use while the range lives. Null if none
  /// does.
  OwnedMemory take(VkDeviceSize size) {
    const auto gap =
        std::ranges::find_if(gaps_, [size](const auto& at) { return at.second - at.first >= size; });
    if (gap == gaps_.end()) return nullptr;
    const auto [begin, end] = *gap;
    gaps_.erase(gap);
    if (begin + size < end) gaps_.emplace(begin + size, end);
    return {new MemoryRange{memory_, begin, mapped_ != nullptr ? mapped_ + begin : nullptr},
            [block = shared_from_this(), size](const MemoryRange* range) {
              block->give_back(range->offset, range->offset + size);
              delete range;
            }};
  }

 private:
  void give_back(VkDeviceSize begin, VkDeviceSize end) {
    if (const auto following = gaps_.extract(end)) end = following.mapped();
    const auto next = gaps_.lower_bound(begin);
    if (next != gaps_.begin() && std::prev(next)->second == begin) begin = std::prev(next)->first;
    gaps_[begin] = end;
  }

  Owned<VkDeviceMemory, vkFreeMemory> memory_;
  std::byte* mapped_ = nullptr;
  /// From where each begins to where it ends. No two touch.
  std::map<VkDeviceSize, VkDeviceSize> gaps_;
  std::uint32_t& allocations_;
};

OwnedMemory MemoryAllocator::allocate(const VkMemoryRequirements& needs, MemoryUse use) {
  const bool shares = use != MemoryUse::device && needs.size <= MOST_SHARING_BYTES;
  if (!shares) return new_block(needs.size, needs.memoryTypeBits, use)->take(needs.size);

  const VkDeviceSize size = (needs.size + needs.alignment - 1) / needs.alignment * needs.alignment;
  auto& [blocks, newest] = pools_[{use, needs.memoryTypeBits, needs.alignment}];
  std::erase_if(blocks, [](const auto& block) { return block.expired(); });
  for (const auto& candidate : blocks) {
    if (OwnedMemory range = candidate.lock()->take(size)) return range;
  }
  newest = new_block(SHARED_BLOCK_BYTES, needs.memoryTypeBits, use);
  blocks.insert(blocks.begin(), newest);
  return newest->take(size);
}

std::shared_ptr<MemoryBlock> MemoryAllocator::new_block(VkDeviceSize size, std::uint32_t type_bits,
                                                        MemoryUse use) {
  if (allocations_ >= most_allocations_) {
    throw DeviceError(
        fmt::format("{} allows {} memory allocations, and the scene needs more; use fewer large textures",
                    device_name_, most_allocations_));
  }
  for (const VkMemoryPropertyFlags wanted : memory_choices(use)) {
    for (std::uint32_t type = 0; type < offered_.memoryTypeCount; ++type) {
      const VkMemoryType& offered = offered_.memoryTypes[type];
      if ((type_bits & (1U << type)) == 0 || (offered.propertyFlags & wanted) != wanted ||
          offered_.memoryHeaps[offered.heapIndex].size < size) {
        continue;
      }
      const VkMemoryAllocateInfo info = {
          .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size, .memoryTypeIndex = type};
      VkDeviceMemory memory = VK_NULL_HANDLE;
      if (vkAllocateMemory(device_.device, &info, nullptr, &memory) != VK_SUCCESS) continue;
      auto block = std::make_shared<MemoryBlock>(device_, memory, size, allocations_);
      if ((wanted & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) block->map(device_.device);
      return block;
    }
  }
  throw DeviceError(fmt::format("{} has no room for {} more bytes", device_name_, size));
}

}  // namespace shadowbench
