// Holding the renderer to an independent reference, in tests. Link `reference` to use it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/light_maps.hpp"
#include "scene/scenario.hpp"

struct RTCSceneTy;

namespace shadowbench {

/// Shadow maps by ray casting with Embree. It is written from the documented conventions, and shares no face
/// axes, projection, culling or texture sampling with the renderer or the cache library.
class RayCaster {
 public:
  /// `state` must outlive the caster, unchanged. Its floats are measured from `middle`.
  explicit RayCaster(const WorldState& state, const glm::dvec3& middle = {});

  /// A point or spot light's map as users see it. The rays pass `shift` texels from the centres.
  [[nodiscard]] DepthImage map(const LightState& light, glm::vec2 shift = {}) const;
  /// The same for any light, with the size of `drawn`, its wanted faces, and its cascades' places.
  [[nodiscard]] DepthImage map_like(const LightMap& drawn, glm::vec2 shift = {}) const;

 private:
  [[nodiscard]] DepthImage perspective_map(const LightState& light, std::uint32_t size,
                                           glm::vec2 shift) const;
  [[nodiscard]] DepthImage cascades(const LightMap& drawn, glm::vec2 shift) const;
  /// How many times `along` it is to the first caster, if that is from `least` to `most`.
  [[nodiscard]] std::optional<float> first_hit(const glm::dvec3& from, glm::vec3 along, float least,
                                               float most, std::uint32_t mask,
                                               bool toward_light = false) const;

  glm::dvec3 middle_;
  const WorldState& state_;
  std::shared_ptr<RTCSceneTy> scene_;
};

struct ReferenceVerdict {
  /// One line for each map that differs from the ray-cast one by more than a golden may.
  std::vector<std::string> mismatches;
  /// Texels in which the rays met a caster. If there are none, agreement shows nothing.
  std::uint64_t covered = 0;
};

/// Compares maps that `device` drew with those ray-cast from `state`, and adds to the verdict.
void hold_to_reference(std::span<const LightMap> maps, const WorldState& state, const DeviceInfo& device,
                       ReferenceVerdict& verdict);

/// Draws the scenario with no cache on each of `frames`, which ascend, and compares every map.
ReferenceVerdict compare_with_reference(Graphics& graphics, std::shared_ptr<const Scenario> scenario,
                                        std::span<const std::uint32_t> frames);

}  // namespace shadowbench
