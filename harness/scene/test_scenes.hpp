// What this module's tests share.
#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include "scene/load.hpp"
#include "scene/world.hpp"
#include "testing/refusal.hpp"
#include "testing/test_model.hpp"

namespace shadowbench {

inline std::shared_ptr<const Scenario> scenario_of(const std::string& text, const LoadOptions& options = {}) {
  keep_fuzz_seed("scenario", text);
  return parse_scenario(text, "s.json", options);
}

/// A scenario of these members and one light, "lamp".
inline std::string with_lamp(const std::string& members) {
  return R"({"lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 9}}, )" + members + "}";
}

inline World world_at(const std::shared_ptr<const Scenario>& scenario, std::uint32_t frame) {
  World world(scenario);
  while (world.state().frame < frame) world.advance();
  return world;
}

inline WorldState state_at(const std::shared_ptr<const Scenario>& scenario, std::uint32_t frame) {
  return world_at(scenario, frame).state();
}

template <class Entry>
const Entry& named(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found == entries.end()) throw std::out_of_range("nothing is named " + std::string(name));
  return *found;
}

inline std::vector<std::string> caster_names(const World& world) {
  std::vector<std::string> names;
  for (const std::uint32_t id : world.state().casters.ids) names.push_back(world.instance_name(id));
  return names;
}

/// The corners of every casting triangle, in world space.
inline std::vector<glm::vec3> corners_of(const WorldState& state) {
  std::vector<glm::vec3> corners;
  for (std::size_t slot = 0; slot < state.casters.models.size(); ++slot) {
    const MeshSlot& mesh = state.meshes[state.casters.meshes[slot]];
    for (const std::uint32_t index : *mesh.indices)
      corners.emplace_back(state.casters.models[slot] * glm::vec4((*mesh.positions)[index], 1));
  }
  return corners;
}

using Points = std::vector<glm::vec3>;

inline testing::AssertionResult near(const Points& actual, const Points& wanted) {
  const auto close = [](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b) < 1e-3; };
  if (std::ranges::equal(actual, wanted, close)) return testing::AssertionSuccess();
  std::string found = "found";
  for (const glm::vec3& point : actual) found += fmt::format(" ({}, {}, {})", point.x, point.y, point.z);
  return testing::AssertionFailure() << found;
}

}  // namespace shadowbench
