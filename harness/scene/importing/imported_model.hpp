// A glTF model inside a script: where it stands, what plays, and which entries follow its nodes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include <glm/mat4x4.hpp>

#include "gltf/model.hpp"

namespace shadowbench {

/// A light or a material of the scene with fields that the model's animation or visibility sets.
struct DrivenEntry {
  static constexpr std::uint32_t NEVER = std::numeric_limits<std::uint32_t>::max();

  /// A light's node, or a material's index in the model.
  std::uint32_t source = 0;
  /// For each such field, the frame on which a patch takes it over.
  std::map<gltf::Property, std::uint32_t> until;
};

struct ImportedModel {
  /// The indices of the entries that were made from one node.
  struct Entries {
    std::optional<std::uint32_t> object;
    std::optional<std::uint32_t> block;
  };

  gltf::Model model;
  /// Which defaults apply: see gltf::IMPORT_VERSION.
  std::uint32_t version = gltf::IMPORT_VERSION;
  glm::dmat4 placement{1};
  /// All that plays, as one.
  gltf::Animation animation;
  double fps = 30;
  bool loops = false;
  /// The first frame that shows the animation's end. 0 without one.
  std::uint32_t last_frame = 0;
  /// What the file's intensities are divided by to suit the view.
  double exposure = 1;
  /// By node.
  std::vector<Entries> entries;
  /// By light id, and by material slot.
  std::map<std::uint32_t, DrivenEntry> driven_lights;
  std::map<std::uint32_t, DrivenEntry> driven_materials;

  /// The largest scale of the placement, which lights' ranges follow.
  [[nodiscard]] double scale() const {
    const glm::dmat3 linear(placement);
    return std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
  }
};

/// Ties an object to its node. What a patch has set replaces the file's value and the animation's.
struct NodeLink {
  std::uint32_t node = 0;
  std::optional<glm::vec3> position;
  std::optional<glm::vec3> rotation;
  std::optional<glm::vec3> scale;
  /// A patch has set `visible` to true, which shows a node that the file hides.
  bool revealed = false;
};

}  // namespace shadowbench
