#include "scene/playing/model_player.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/generating/shapes.hpp"

namespace shadowbench {
namespace {

/// `local` with the parts replaced that patches have set, and with the object's motion on top.
glm::dmat4 edited_matrix(const glm::dmat4& local, const ObjectEntry* object, std::uint32_t frame) {
  if (object == nullptr) return local;
  const NodeLink& link = *object->link;
  glm::dmat3 linear(local);
  if (link.rotation || link.scale) {
    glm::dvec3 scale(glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2]));
    if (glm::determinant(linear) < 0) scale.x = -scale.x;
    for (int axis = 0; axis < 3; ++axis)
      linear[axis] = scale[axis] != 0 ? linear[axis] / scale[axis] : glm::dmat3(1)[axis];
    if (link.rotation) linear = rotation_matrix(*link.rotation);
    if (link.scale) scale = *link.scale;
    for (int axis = 0; axis < 3; ++axis) linear[axis] *= scale[axis];
  }
  const Transform motion = object->motion ? moved({}, *object->motion, frame) : Transform{};
  glm::dmat4 matrix(rotation_matrix(motion.rotation) * linear);
  matrix[3] = {
      (link.position ? glm::dvec3(*link.position) : glm::dvec3(local[3])) + glm::dvec3(motion.position), 1};
  return matrix;
}

/// A node's own translation, rotation and scale are replaced before they are multiplied, so that the sign of
/// each scale survives.
glm::dmat4 local_matrix(const gltf::Node& node, gltf::NodePose pose, const ObjectEntry* object,
                        std::uint32_t frame) {
  if (node.matrix || object == nullptr)
    return edited_matrix(node.matrix.value_or(gltf::pose_matrix(pose)), object, frame);
  const glm::dvec3 scale = std::exchange(pose.scale, glm::dvec3(1));
  glm::dmat4 matrix = edited_matrix(gltf::pose_matrix(pose), object, frame);
  for (int axis = 0; axis < 3 && !object->link->scale; ++axis) matrix[axis] *= scale[axis];
  return matrix;
}

std::vector<std::uint32_t> find_animated_nodes(const ImportedModel& imported) {
  const gltf::Model& model = imported.model;
  std::vector<bool> nodes(model.nodes.size());
  std::vector<bool> lights(model.lights.size());
  for (const gltf::Channel& channel : imported.animation.channels) {
    if (gltf::target_of(channel.property) == gltf::Target::node) nodes[channel.target] = true;
    if (gltf::target_of(channel.property) == gltf::Target::light) lights[channel.target] = true;
  }
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (const auto parent = model.nodes[index].parent; parent && nodes[*parent]) nodes[index] = true;
  }
  std::vector<bool> skins;
  skins.reserve(model.skins.size());
  for (const gltf::Skin& skin : model.skins)
    skins.push_back(
        std::ranges::any_of(skin.joints, [&nodes](std::uint32_t joint) -> bool { return nodes[joint]; }));
  std::vector<std::uint32_t> animated;
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    const gltf::Node& node = model.nodes[index];
    if (nodes[index] || (node.skin && skins[*node.skin]) || (node.light && lights[*node.light]))
      animated.push_back(index);
  }
  return animated;
}

}  // namespace

bool is_deformed(const gltf::Model& model, const gltf::Node& node) {
  return node.primitive && (node.skin || !model.primitives[*node.primitive].morph_offsets.empty());
}

ModelPlayer::ModelPlayer(const ImportedModel& imported)
    : imported_(imported),
      pose_(gltf::rest_pose(imported.model)),
      animated_(find_animated_nodes(imported)),
      edits_(imported.model.nodes.size()),
      globals_(edits_.size()),
      models_(edits_.size(), glm::mat4(0)),
      revealed_(edits_.size()),
      shown_(edits_.size(), true) {
  for (std::uint32_t index = 0; index < edits_.size(); ++index) {
    if (is_deformed(imported.model, imported.model.nodes[index])) deformations_[index] = {};
  }
}

void ModelPlayer::follow(const ObjectEntry& object) {
  const NodeLink& link = *object.link;
  edits_[link.node] = link.position || link.rotation || link.scale || object.motion ? &object : nullptr;
  revealed_[link.node] = link.revealed;
  needs_posing_ = true;
}

void ModelPlayer::play(std::uint32_t frame) {
  if (!place(frame)) return;
  for (auto& [node, deformation] : deformations_) deform(imported_.model.nodes[node], deformation);
}

bool ModelPlayer::place(std::uint32_t frame) {
  moved_.clear();
  showed_or_hid_ = false;
  const std::uint32_t last = imported_.last_frame;
  const std::uint32_t animation_frame = imported_.loops && last > 0 ? frame % last : std::min(frame, last);
  if (!needs_posing_ && animation_frame == animation_frame_) return false;
  animation_frame_ = animation_frame;

  const gltf::Animation& animation = imported_.animation;
  gltf::sample_animation(
      animation, animation_frame == last ? animation.seconds : animation_frame / imported_.fps, pose_);
  if (needs_posing_) {
    for (std::uint32_t index = 0; index < globals_.size(); ++index) place_node(index, frame);
    needs_posing_ = std::ranges::any_of(
        edits_, [](const ObjectEntry* object) { return object != nullptr && object->motion; });
  } else {
    for (const std::uint32_t index : animated_) place_node(index, frame);
  }
  return true;
}

void ModelPlayer::place_node(std::uint32_t index, std::uint32_t frame) {
  const gltf::Node& node = imported_.model.nodes[index];
  const glm::dmat4 local = local_matrix(node, pose_.nodes[index], edits_[index], frame);
  globals_[index] = node.parent ? globals_[*node.parent] * local : local;
  // Joints alone place a skinned mesh, so only a patch to its node can move it as a whole.
  const glm::dmat4 drawn =
      node.skin ? edited_matrix(glm::dmat4(1), edits_[node.owner], frame) : globals_[index];
  const glm::mat4 model = glm::mat4(imported_.placement * drawn) + 0.0F;
  if (std::exchange(models_[index], model) != model) moved_.push_back(index);

  const bool shown =
      revealed_[index] || (pose_.nodes[index].visible && (!node.parent || shown_[*node.parent]));
  showed_or_hid_ |= shown != shown_[index];
  shown_[index] = shown;
}

std::vector<glm::dmat4> ModelPlayer::joints(const gltf::Node& node) const {
  if (!node.skin) return {};
  const gltf::Skin& skin = imported_.model.skins[*node.skin];
  std::vector<glm::dmat4> matrices(imported_.model.primitives[*node.primitive].joints_used);
  for (std::size_t joint = 0; joint < matrices.size(); ++joint)
    matrices[joint] = globals_[skin.joints[joint]] * skin.inverse_binds[joint];
  return matrices;
}

void ModelPlayer::deform(const gltf::Node& node, Deformation& deformation) const {
  std::vector<glm::dmat4> matrices = joints(node);
  const std::vector<double>& weights = pose_.nodes[node.owner].weights;
  Shape& shape = deformation.shape;
  if (shape.positions && matrices == deformation.joints && weights == deformation.weights) return;
  std::vector<glm::vec3> positions =
      gltf::deformed_positions(imported_.model.primitives[*node.primitive], weights, matrices);
  deformation.joints = std::move(matrices);
  deformation.weights = weights;
  if (shape.positions && positions == *shape.positions) return;
  shape.bounds = bounds_of(positions);
  shape.positions = share(std::move(positions));
}

glm::vec3 ModelPlayer::position(std::uint32_t node) const {
  return imported_.placement * globals_[node][3];
}

glm::vec3 ModelPlayer::direction(std::uint32_t node) const {
  const glm::dvec3 forward = imported_.placement * -globals_[node][2];
  const double length = glm::length(forward);
  return std::isnormal(length) ? glm::vec3(forward / length) + 0.0F : glm::vec3(0, -1, 0);
}

}  // namespace shadowbench
