// Follows the lights' tiles in a packed atlas from outside their allocator.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/budgets.hpp"
#include "scene/frame_views.hpp"

namespace shadowbench {

/// Marks a policy whose own allocator claims to be as sticky as the library's.
class StickyAllocator {
 public:
  virtual ~StickyAllocator() = default;
};

class TileLog {
 public:
  struct Findings {
    std::vector<TileEvent> events;
    /// The first event that a sticky allocator would not have caused, in words that follow the policy's name.
    std::string unsticky;
  };

  /// Call once for each frame of the world.
  Findings follow(const FrameViews& views);

 private:
  struct Holding {
    std::vector<shadow_cache::Tile> tiles;
    /// The frame on which it got this size, if the settings have been the same since.
    std::optional<std::uint32_t> sized_on;
    bool refused = false;
  };

  /// By light id.
  std::map<std::uint32_t, Holding> holdings_;
  std::optional<Packing> packing_;
  shadow_cache::AtlasLayout layout_;
};

}  // namespace shadowbench
