#include "gpu/commands.hpp"

#include <array>

namespace shadowbench {

Commands::Commands(Device& device) : device_(&device) {
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .queueFamilyIndex = device.queue_family()};
  pool_ = {device, vkCreateCommandPool, pool, "create a command pool"};
  const VkCommandBufferAllocateInfo buffer = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  vk_check(vkAllocateCommandBuffers(device.device, &buffer, &buffer_), "allocate a command buffer");
}

void Commands::reset() {
  if (std::exchange(used_, false))
    vk_check(vkResetCommandPool(device_->device, pool_, 0), "reset a command pool");
}

VkCommandBuffer Commands::begin() {
  reset();
  used_ = true;
  const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  vk_check(vkBeginCommandBuffer(buffer_, &info), "begin a command buffer");
  return buffer_;
}

void Commands::end() {
  vk_check(vkEndCommandBuffer(buffer_), "end a command buffer");
  throw_if_validation_failed();
}

void Commands::submit() {
  device_->submit_and_wait(buffer_);
}

void make_visible_to_host(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                       nullptr, 0, nullptr);
}

void set_whole_viewport(VkCommandBuffer commands, std::uint32_t width, std::uint32_t height) {
  const VkViewport viewport = {0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
  const VkRect2D scissor = {{0, 0}, {width, height}};
  vkCmdSetViewportWithCount(commands, 1, &viewport);
  vkCmdSetScissorWithCount(commands, 1, &scissor);
}

GpuTimer::GpuTimer(const Device& device) : device_(&device) {
  const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = 2};
  queries_ = {device, vkCreateQueryPool, info, "create a timestamp pool"};
  vkResetQueryPool(device.device, queries_, 0, 2);
}

void GpuTimer::start(VkCommandBuffer commands) const {
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, queries_, 0);
}

void GpuTimer::stop(VkCommandBuffer commands) const {
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_, 1);
}

double GpuTimer::take_microseconds() {
  std::array<std::uint64_t, 2> ticks{};
  vk_check(vkGetQueryPoolResults(device_->device, queries_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
           "read timestamps");
  vkResetQueryPool(device_->device, queries_, 0, 2);
  const std::uint64_t elapsed =
      (ticks[1] - ticks[0]) & (~std::uint64_t{0} >> (64 - device_->timestamp_bits()));
  return static_cast<double>(elapsed) * device_->limits().timestampPeriod / 1000;
}

}  // namespace shadowbench
