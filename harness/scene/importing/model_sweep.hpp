// Where a model's surfaces, lights and cameras go while it plays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gltf/pose.hpp"
#include "scene/importing/imported_model.hpp"

namespace shadowbench {

struct ModelSweep {
  struct Surface {
    /// Empty for a node that never shows a triangle.
    gltf::Bounds bounds;
    /// Whether its shadow can change.
    bool moves = false;
  };

  /// Of a light or a camera.
  struct Path {
    gltf::Bounds bounds;
    bool is_ever_shown = false;
    float peak_intensity = 0;
    float widest_cone = 0;
  };

  /// By node.
  std::vector<Surface> surfaces;
  std::map<std::uint32_t, Path> paths;
  gltf::Bounds all_surfaces;
  /// Without the static shells, unless there is nothing else.
  gltf::Bounds contents;

  [[nodiscard]] glm::dvec3 centre() const {
    return all_surfaces.empty() ? glm::dvec3(0) : all_surfaces.centre();
  }
  /// At least enough to keep a light that stands a radius away clear of its near plane.
  [[nodiscard]] double radius() const {
    return all_surfaces.empty() ? 1 : std::max(all_surfaces.diagonal() / 2, 0.1);
  }
  /// Whether something of this size spans the model, as a floor, an outer wall or a sky does.
  [[nodiscard]] bool is_shell(const gltf::Bounds& bounds, bool moves) const {
    return bounds.diagonal() > all_surfaces.diagonal() * (moves ? 0.9 : 0.5);
  }
};

/// Over every frame. Version 1 of the import takes 17 frames, and hidden nodes too. `place` starts the
/// InputError for a model that goes too far from the origin.
ModelSweep sweep_model(const ImportedModel& imported, const std::string& place);

/// 0 from inside.
double distance_to(const gltf::Bounds& box, const glm::dvec3& point);

/// The greatest distance from a point of one box to a point of the other.
double farthest_apart(const gltf::Bounds& one, const gltf::Bounds& other);

}  // namespace shadowbench
