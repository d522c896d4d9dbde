#pragma once

#include <memory>

#include "gpu/device_info.hpp"

namespace shadowbench {

class Device;
struct Pipelines;
struct ViewPipelines;

/// A device with the pipelines that all scenes share. Make one per process: it is slow to create. It must
/// outlive everything made from it. Every submission is waited for, and any may throw DeviceError.
class Graphics {
 public:
  explicit Graphics(const DeviceOptions& options);
  ~Graphics();

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] bool validating() const;

  /// For the modules that see Vulkan.
  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const Pipelines& pipelines() const { return *pipelines_; }
  /// Made when first asked for.
  const ViewPipelines& view_pipelines();

 private:
  std::unique_ptr<Device> device_;
  std::unique_ptr<Pipelines> pipelines_;
  std::unique_ptr<ViewPipelines> view_pipelines_;
};

}  // namespace shadowbench
