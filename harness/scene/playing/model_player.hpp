#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gltf/pose.hpp"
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
  /// Plays all but the vertices, so shape() does not follow. Gives whether anything may have changed.
  bool place(std::uint32_t frame);

  [[nodiscard]] const ImportedModel& imported() const { return imported_; }
  [[nodiscard]] const gltf::Pose& pose() const { return pose_; }
  /// In order, the nodes whose place, visibility, shape or light the animation can change.
  [[nodiscard]] const std::vector<std::uint32_t>& animated_nodes() const { return animated_; }
  /// False if the node or one above it is hidden.
  [[nodiscard]] bool is_shown(std::uint32_t node) const { return shown_[node]; }
  /// Whether any is_shown() changed in the last play().
  [[nodiscard]] bool showed_or_hid() const { return showed_or_hid_; }
  /// The matrices that skin the node's primitive, or none.
  [[nodiscard]] std::vector<glm::dmat4> joints(const gltf::Node& node) const;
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

  void place_node(std::uint32_t index, std::uint32_t frame);
  void deform(const gltf::Node& node, Deformation& deformation) const;

  const ImportedModel& imported_;
  gltf::Pose pose_;
  std::vector<std::uint32_t> animated_;
  std::vector<const ObjectEntry*> edits_;
  /// In the model's own space.
  std::vector<glm::dmat4> globals_;
  std::vector<glm::mat4> models_;
  std::vector<bool> revealed_;
  std::vector<bool> shown_;
  std::map<std::uint32_t, Deformation> deformations_;
  std::vector<std::uint32_t> moved_;
  std::uint32_t animation_frame_ = 0;
  /// Whether a node may change that is not animated.
  bool needs_posing_ = true;
  bool showed_or_hid_ = false;
};

/// Whether the node draws a skinned or morphed primitive, and so needs a mesh of its own.
bool is_deformed(const gltf::Model& model, const gltf::Node& node);

}  // namespace shadowbench
