#pragma once

#include <string_view>
#include <utility>

#include <vulkan/vulkan.h>

namespace shadowbench {

/// Throws DeviceError, naming `action`, unless the call succeeded.
void vk_check(VkResult result, std::string_view action);

/// The parent of all owned handles.
struct DeviceHandle {
  VkDevice device = VK_NULL_HANDLE;
  /// Set when work hung. Destroying what it uses would hang too, so nothing is destroyed any more.
  bool abandoned = false;
};

template <class Handle, auto Destroy>
class Owned {
 public:
  Owned() = default;
  Owned(const DeviceHandle& parent, Handle handle) : parent_(&parent), handle_(handle) {}

  /// Calls a vkCreate function of the usual shape.
  template <class Create, class Info>
  Owned(const DeviceHandle& parent, Create create, const Info& info, std::string_view action)
      : parent_(&parent) {
    vk_check(create(parent.device, &info, nullptr, &handle_), action);
  }

  Owned(Owned&& other) noexcept : parent_(other.parent_), handle_(std::exchange(other.handle_, {})) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(parent_, other.parent_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE && !parent_->abandoned) Destroy(parent_->device, handle_, nullptr);
  }

  operator Handle() const { return handle_; }
  [[nodiscard]] const Handle* address() const { return &handle_; }

 private:
  const DeviceHandle* parent_ = nullptr;
  Handle handle_ = VK_NULL_HANDLE;
};

using OwnedImageView = Owned<VkImageView, vkDestroyImageView>;
using OwnedSampler = Owned<VkSampler, vkDestroySampler>;
using OwnedPipeline = Owned<VkPipeline, vkDestroyPipeline>;

}  // namespace shadowbench
