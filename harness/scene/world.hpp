#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "scene/scenario.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// Plays a scenario. Its state depends on the scenario and the frame number alone.
class World {
 public:
  /// Starts on frame 0, with that frame's step applied.
  explicit World(std::shared_ptr<const Scenario> scenario);
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Goes to the next frame, editing the state's arrays in place. Motion goes on past the last frame.
  void advance();

  [[nodiscard]] const WorldState& state() const;

  /// The name of an instance, such as "crate" or "trees[3]", also after it was removed.
  [[nodiscard]] std::string instance_name(std::uint32_t id) const;
  [[nodiscard]] std::string block_name(std::uint32_t id) const;

 private:
  class Player;
  std::unique_ptr<Player> player_;
};

}  // namespace shadowbench
