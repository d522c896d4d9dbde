// What an adapter may or may not support, and which of that a scenario needs.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/engine_result.hpp"
#include "scene/scenario.hpp"
#include "stir/stirred_scene.hpp"

namespace shadowbench {

struct EngineField {
  /// As an adapter declares it.
  std::string_view name;
  /// Where a scenario file asks for it. With no keys, it is the whole table.
  struct Place {
    std::string_view table;
    std::string_view key;
    /// A word to put there in order to do without the field. With none, the key is left out.
    std::string_view plain_word;
  };
  std::vector<Place> places;
};

std::span<const EngineField> engine_fields();

/// The places of the fields that the adapter does not declare, or that the exchange cannot carry.
std::vector<EngineField::Place> undeclared_places(const EngineInfo& engine);

struct ScenarioNeeds {
  /// Those of `engine_fields`, and features that the exchange cannot carry, such as "cookies".
  std::set<std::string_view> fields;
  std::size_t lights = 0;
  /// Texels along the side of the largest face.
  std::uint32_t map_size = 0;
  /// The length of the longest displacement.
  float max_displace = 0;
};

/// A field counts only where a shadow depends on it.
ScenarioNeeds scenario_needs(const std::shared_ptr<const Scenario>& scenario);

/// What the adapter lacks to play it, by name.
std::vector<std::string> unmet_needs(const ScenarioNeeds& needs, const EngineInfo& engine);

/// Takes out of the added steps what the adapter does not declare.
void keep_to_declared_fields(StirredScene& scene, const EngineInfo& engine);

}  // namespace shadowbench
