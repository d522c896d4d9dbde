#include "render/graphics.hpp"

#include "render/lit/lit_pass.hpp"
#include "render/pipelines.hpp"

namespace shadowbench {

Graphics::Graphics(const DeviceOptions& options)
    : device_(std::make_unique<Device>(options)), pipelines_(std::make_unique<Pipelines>(*device_)) {
  throw_if_validation_failed();
}

Graphics::~Graphics() = default;

const DeviceInfo& Graphics::info() const {
  return device_->info();
}

const ViewPipelines& Graphics::view_pipelines() {
  if (!view_pipelines_) view_pipelines_ = std::make_unique<ViewPipelines>(*device_);
  return *view_pipelines_;
}

bool Graphics::validating() const {
  return device_->validating();
}

}  // namespace shadowbench
