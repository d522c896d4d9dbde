// A scene held on its first frame, in which chosen casters and lights go round.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "scene/transform.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

struct HeldMotion {
  struct Mover {
    /// A slot of the first frame's casters, or a place in its lights.
    std::uint32_t index = 0;
    /// In the world. It starts from where the mover stands.
    Motion motion;
  };

  std::vector<Mover> casters;
  std::vector<Mover> lights;
  /// For results: how many casters there are, how many of them the lights see, and the first few that move.
  std::uint32_t all_casters = 0;
  std::uint32_t seen_casters = 0;
  std::vector<std::string> names;
};

/// Each mover moves alone: an imported node leaves its children and lights behind.
class HeldPlayer {
 public:
  HeldPlayer(std::shared_ptr<const HeldMotion> motion, const WorldState& first_frame);

  /// Places the movers for `state.frame`.
  void play(WorldState& state) const;

 private:
  std::shared_ptr<const HeldMotion> motion_;
  std::vector<glm::vec3> caster_positions_;
  std::vector<LightState> lights_;
  /// Places in the casters' blocks.
  std::vector<std::size_t> moved_blocks_;
};

}  // namespace shadowbench
