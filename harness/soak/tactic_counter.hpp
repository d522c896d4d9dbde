#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include <shadow_cache/policy.hpp>

#include "results/soak_result.hpp"

namespace shadowbench::soak {

/// Follows the tactics of one policy through one episode. A light with a row counts, and so does each wanted
/// view.
class TacticCounter {
 public:
  /// Give it every frame, in order.
  void count(const shadow_cache::FrameInputs& frame, std::span<const shadow_cache::Tactic> tactics,
             TacticCounts& counts);

 private:
  /// On the frame before, by whether it is a view and by its id.
  std::map<std::pair<bool, std::uint32_t>, std::string_view> before_;
};

}  // namespace shadowbench::soak
