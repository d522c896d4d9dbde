// Where each preset puts things. What moves, what is cut out and what joins a block is decided afterwards.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/generate.hpp"
#include "scene/loading/scene_builder.hpp"

namespace shadowbench {

struct PresetLayout {
  /// One per mesh asked for. Props come first, and any prop's mesh can stand in for another's.
  std::vector<ObjectEntry> casters;
  /// The casters after these are walls and statues: the last to move, be cut out or join a block.
  std::uint32_t props = 0;
  /// One per light, point lights first.
  std::vector<glm::vec3> light_positions;
  float light_range = 18;
  /// Within this distance of a light, along the ground, a prop is sure to be in its view.
  float light_reach = 10;
  /// The side of the ground's square.
  float width = 0;
  glm::vec3 ground_color{0.6F, 0.58F, 0.54F};
  /// The share of the still props that blocks take.
  float block_share = 0.5F;
  /// The mesh that a prop becomes when it is cut out, if not its own.
  std::optional<std::uint32_t> cutout_mesh;
  /// The path of the first caster, which is then the first mover.
  std::optional<Motion> walk;
};

/// Adds the preset's meshes and materials to the scene, and nothing else.
PresetLayout lay_out_preset(const GenerateOptions& options, SceneBuilder& scene);

}  // namespace shadowbench
