#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scene/script.hpp"

namespace shadowbench {

/// Poses an imported model frame by frame. Nothing is baked, so a long animation costs no memory, and a
/// node whose pose stays keeps the same bytes.
class ModelPlayer {
 public:
  struct Shape {
    SharedArray<glm::vec3> positions;
    shadow_cache::Box bounds;
  };

  /// `imported` must outlive the player.
  explicit ModelPlayer(const ImportedModel& imported);

  /// From the next play() on, the object's patched fields and motion apply to its node. It must outlive the
  /// player.
  void follow(const ObjectEntry& object);
  void play(std::uint32_t frame);

  /// The nodes whose model() changed in the last play().
  [[nodiscard]] const std::vector<std::uint32_t>& moved_nodes() const { return moved_; }
  /// The model matrix of what the node draws.
  [[nodiscard]] const glm::mat4& model(std::uint32_t node) const { return models_[node]; }
  [[nodiscard]] glm::vec3 position(std::uint32_t node) const;
  /// The node's -z as a unit vector, or down where its scale leaves none.
  [[nodiscard]] glm::vec3 direction(std::uint32_t node) const;
  /// The vertices of a node that is_deformed(). The array is a new one only if they changed.
  [[nodiscard]] const Shape& shape(std::uint32_t node) const { return deformations_.at(node).shape; }

 private:
  struct Deformation {
    std::vector<double> weights;
    std::vector<glm::dmat4> joints;
    Shape shape;
  };

  void place_nodes(std::uint32_t frame);
  void deform(const gltf::Node& node, Deformation& deformation) const;

  const ImportedModel& imported_;
  std::vector<gltf::NodePose> poses_;
  std::vector<const ObjectEntry*> edits_;
  /// In the model's own space.
  std::vector<glm::dmat4> globals_;
  std::vector<glm::mat4> models_;
  std::map<std::uint32_t, Deformation> deformations_;
  std::vector<std::uint32_t> moved_;
  std::uint32_t animation_frame_ = 0;
  bool needs_posing_ = true;
};

/// Whether the node draws a skinned or morphed primitive, and so needs a mesh of its own.
bool is_deformed(const gltf::Model& model, const gltf::Node& node);

}  // namespace shadowbench
