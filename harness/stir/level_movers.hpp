// Steady workloads made from a file's scene, to time how much may move in it.
#pragma once

#include <cstdint>
#include <memory>

#include "scene/playing/held_player.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// Puts a scene's casters and lights in the order in which they are to move. Casters that a light sees come
/// first, and of those, things the size of props before walls and floors. The order depends on the scene
/// alone.
class LevelMovers {
 public:
  explicit LevelMovers(std::shared_ptr<const Scenario> scenario);

  [[nodiscard]] std::uint32_t seen_casters() const { return all_.seen_casters; }

  /// The scene held on its first frame, with so many casters and lights going round. Throws InputError if it
  /// has fewer, or if something is to move and no light sees a caster.
  [[nodiscard]] std::shared_ptr<const Scenario> scene(std::uint32_t movers,
                                                      std::uint32_t moving_lights) const;

 private:
  std::shared_ptr<const Scenario> scenario_;
  HeldMotion all_;
};

}  // namespace shadowbench
