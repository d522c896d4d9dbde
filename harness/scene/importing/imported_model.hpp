// A glTF model inside a script: where it stands, what plays, and which entries follow its nodes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <glm/mat4x4.hpp>

#include "gltf/model.hpp"

namespace shadowbench {

struct ImportedModel {
  /// The indices of the entries that were made from one node.
  struct Entries {
    std::optional<std::uint32_t> object;
    std::optional<std::uint32_t> block;
  };

  gltf::Model model;
  glm::dmat4 placement{1};
  std::optional<std::uint32_t> animation;
  double fps = 30;
  bool loops = false;
  /// The first frame that shows the animation's end. 0 without one.
  std::uint32_t last_frame = 0;
  /// By node.
  std::vector<Entries> entries;
};

/// Ties an object to its node. What a patch has set replaces the file's value and the animation's.
struct NodeLink {
  std::uint32_t node = 0;
  std::optional<glm::vec3> position;
  std::optional<glm::vec3> rotation;
  std::optional<glm::vec3> scale;
};

}  // namespace shadowbench
