#pragma once

#include <memory>

#include "image/image.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// Shadow maps by ray casting with Embree. It is written from the documented conventions, and shares no face
/// axes, projection, culling or texture sampling with the renderer or the cache library.
class RayCaster {
 public:
  /// `state` must outlive the caster, unchanged.
  explicit RayCaster(const WorldState& state);
  ~RayCaster();

  /// The light's map as users see it. The rays pass `shift` texels from the centres.
  [[nodiscard]] DepthImage map(const LightState& light, glm::vec2 shift = {}) const;

 private:
  struct Embree;
  const WorldState& state_;
  std::unique_ptr<Embree> embree_;
};

}  // namespace shadowbench
