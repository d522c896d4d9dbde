#pragma once

#include <cstdint>
#include <map>
#include <span>

#include <shadow_cache/policy.hpp>

#include "results/soak_result.hpp"
#include "scene/world_state.hpp"

namespace shadowbench::soak {

/// Follows the tactics of one policy through one episode. Lights without a map do not count.
class TacticCounter {
 public:
  /// Give it every frame, in order.
  void count(const WorldState& state, std::span<const shadow_cache::Tactic> tactics, TacticCounts& counts);

 private:
  /// On the frame before, by the light's id.
  std::map<std::uint32_t, std::string_view> before_;
};

}  // namespace shadowbench::soak
