// What each light really sees. It is worked out on the CPU, so a seed chooses the same things on every
// device.
#pragma once

#include <cstdint>
#include <vector>

#include "scene/world_state.hpp"

namespace shadowbench {

/// A caster that is the nearest, within range, in some texels of one face.
struct Sight {
  /// A place in WorldState::lights.
  std::uint32_t light = 0;
  std::uint32_t face = 0;
  std::uint32_t face_size = 0;
  /// A slot of WorldState::casters.
  std::uint32_t slot = 0;
  /// How many of the texels looked at show it.
  std::uint32_t samples = 0;
  /// Where one of them meets it, in the world. Nothing casts between the light and here.
  glm::dvec3 point{0};
  /// The light's position. For a sun, a quarter of the cascade's width from `point` toward it.
  glm::dvec3 eye{0};
};

struct Ball {
  glm::dvec3 centre{0};
  double radius = 0;
};

/// Around the caster in a slot, in the world.
Ball ball_around(const WorldState& state, std::uint32_t slot);

/// In order of light, face and slot. Faces that are not wanted, and casters that are masked, cut out or
/// behind others are left out. So may be those a few texels across, since a face is sampled on a grid, unless
/// nothing larger is seen.
std::vector<Sight> find_sights(const WorldState& state);

}  // namespace shadowbench
