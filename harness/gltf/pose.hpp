// Playing a model: animation sampling, morphing and skinning.
#pragma once

#include <span>
#include <vector>

#include "gltf/model.hpp"

namespace shadowbench::gltf {

/// From x, y, z, w of any length. Zero gives no rotation.
glm::dquat unit_quaternion(const glm::dvec4& xyzw);

glm::dmat4 pose_matrix(const NodePose& pose);

/// Sets what the animation drives. `poses` has one entry per node. Outside its keys a channel holds still.
void sample_animation(const Animation& animation, double seconds, std::span<NodePose> poses);

/// The vertices after morphing and then, unless `joints` is empty, skinning. A joint's matrix includes its
/// inverse bind.
std::vector<glm::vec3> deformed_positions(const Primitive& primitive, std::span<const double> weights,
                                          std::span<const glm::dmat4> joints);

}  // namespace shadowbench::gltf
