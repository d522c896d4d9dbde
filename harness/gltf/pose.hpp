// Playing a model: animation sampling, morphing and skinning.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "gltf/model.hpp"

namespace shadowbench::gltf {

/// From x, y, z, w of any length. Zero gives no rotation.
glm::dquat unit_quaternion(const glm::dvec4& xyzw);

glm::dmat4 pose_matrix(const NodePose& pose);

/// All that an animation can change, in the order of the model's own arrays.
struct Pose {
  std::vector<NodePose> nodes;
  std::vector<Light> lights;
  std::vector<Material> materials;
};

Pose rest_pose(const Model& model);

/// Sets what the animation drives. Outside its keys a channel holds still.
void sample_animation(const Animation& animation, double seconds, Pose& pose);

/// The vertices after morphing and then, unless `joints` is empty, skinning. A joint's matrix includes its
/// inverse bind.
std::vector<glm::vec3> deformed_positions(const Primitive& primitive, std::span<const double> weights,
                                          std::span<const glm::dmat4> joints);

struct Bounds {
  glm::dvec3 low{std::numeric_limits<double>::infinity()};
  glm::dvec3 high{-std::numeric_limits<double>::infinity()};

  void add(const glm::dvec3& point) { add({point, point}); }
  void add(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  /// The box about this one's corners. An empty box stays empty.
  [[nodiscard]] Bounds transformed(const glm::dmat4& matrix) const;

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
  [[nodiscard]] double diagonal() const { return empty() ? 0 : glm::distance(low, high); }
};

/// Bounds a primitive's deformed_positions() without computing them, in a time that follows its joints and
/// morph targets and not its vertices.
class PrimitiveBounds {
 public:
  explicit PrimitiveBounds(const Primitive& primitive);

  [[nodiscard]] Bounds posed(std::span<const double> weights, std::span<const glm::dmat4> joints) const;

 private:
  Bounds rest_;
  /// Of the vertices that each joint pulls, and of those that none does.
  std::vector<Bounds> by_joint_;
  Bounds unskinned_;
  /// Of each morph target's offsets.
  std::vector<Bounds> offsets_;
};

}  // namespace shadowbench::gltf
