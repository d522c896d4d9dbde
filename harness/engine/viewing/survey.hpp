// Playing a scenario in the harness's own twin first, to learn when and where its shadows change.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec3.hpp>

#include "render/atlas_comparer.hpp"
#include "results/check_result.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// A stretch of a ray from a light through one texel.
struct LightRay {
  std::uint32_t light = 0;
  glm::dvec3 origin{0};
  /// A unit vector.
  glm::dvec3 direction{0};
  /// Distances from the light.
  double from = 0;
  double to = 0;
  /// The width of the texel at a distance of 1.
  double spread = 0;

  [[nodiscard]] glm::dvec3 at(double distance) const { return origin + direction * distance; }
};

/// What one frame changes in one light's map.
struct ShadowChange {
  std::uint32_t frame = 0;
  std::uint32_t light = 0;
  /// Stretches that go into or out of shadow. The first few are as good a sample as all, and never empty.
  std::vector<LightRay> rays;
};

struct Survey {
  /// With `frame`, `edit` and `changed`.
  std::vector<FrameResult> frames;
  /// By frame, as EditWatcher tells them.
  std::vector<std::set<std::string_view>> edit_kinds;
  /// By id, the name of each light that had a map.
  std::map<std::uint32_t, std::string> lights;
  std::vector<ShadowChange> changes;
  /// Random rays of every light, lit or in shadow, for a cache that spoils what no edit touches.
  std::vector<LightRay> elsewhere;
  /// On frame 0.
  std::uint64_t triangles = 0;
  /// As ScenarioResult::untested. Empty if a map changed.
  std::string untested;
};

Survey survey_scenario(Graphics& graphics, AtlasComparer& comparer,
                       const std::shared_ptr<const Scenario>& scenario, std::uint32_t frames);

}  // namespace shadowbench
