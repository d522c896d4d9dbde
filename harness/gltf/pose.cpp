#include "gltf/pose.hpp"

#include <algorithm>

namespace shadowbench::gltf {
namespace {

/// The two keys about a time, which are the same key where the channel holds still.
class KeyPair {
 public:
  KeyPair(const Channel& channel, double seconds) : channel_(channel) {
    const std::vector<float>& times = channel.times;
    // Times are stored as floats, so a frame that falls on a key must be rounded as the key was.
    const auto passed = static_cast<std::size_t>(
        std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin());
    from_ = passed == 0 ? 0 : passed - 1;
    to_ = channel.interpolation == Interpolation::step ? from_ : std::min(passed, times.size() - 1);
    span_ = double{times[to_]} - times[from_];
    share_ = span_ > 0 ? std::max(seconds - times[from_], 0.0) / span_ : 0;
  }

  [[nodiscard]] double number(std::size_t component) const {
    const double from = stored(from_, component);
    const double to = stored(to_, component);
    const double t = share_;
    if (!is_spline()) return from + (to - from) * t;
    const double leaving = stored(from_, component, OUT_TANGENT) * span_;
    const double arriving = stored(to_, component, IN_TANGENT) * span_;
    return from + (to - from) * t * t * (3 - 2 * t) + leaving * t * (1 - t) * (1 - t) +
           arriving * t * t * (t - 1);
  }

  [[nodiscard]] glm::dvec3 vector() const { return {number(0), number(1), number(2)}; }
  /// A spline can overshoot what a float holds, and dip below zero.
  [[nodiscard]] float real(std::size_t component, double least = -1e30) const {
    return static_cast<float>(std::clamp(number(component), least, 1e30));
  }
  [[nodiscard]] float amount(std::size_t component) const { return real(component, 0); }

  [[nodiscard]] glm::dquat rotation() const {
    if (is_spline()) return unit_quaternion({vector(), number(3)});
    const auto key = [this](std::size_t index) {
      return unit_quaternion({stored(index, 0), stored(index, 1), stored(index, 2), stored(index, 3)});
    };
    return key(from_) == key(to_) ? key(from_) : glm::normalize(glm::slerp(key(from_), key(to_), share_));
  }

 private:
  static constexpr std::size_t IN_TANGENT = 0;
  static constexpr std::size_t VALUE = 1;
  static constexpr std::size_t OUT_TANGENT = 2;

  [[nodiscard]] bool is_spline() const { return channel_.interpolation == Interpolation::cubic_spline; }

  [[nodiscard]] double stored(std::size_t key, std::size_t component, std::size_t part = VALUE) const {
    const std::size_t per_key = channel_.values.size() / channel_.times.size();
    return channel_.values[key * per_key + (is_spline() ? part * per_key / 3 : 0) + component];
  }

  const Channel& channel_;
  std::size_t from_ = 0;
  std::size_t to_ = 0;
  double span_ = 0;
  double share_ = 0;
};

/// Weights that were quantized do not quite sum to 1, so they are divided by their sum.
glm::dvec3 skinned(const glm::dvec3& position, std::span<const Influence> influences,
                   std::span<const glm::dmat4> joints) {
  glm::dvec3 sum(0);
  double total = 0;
  for (const Influence& influence : influences) {
    if (influence.weight == 0) continue;
    sum += glm::dvec3(joints[influence.joint] * glm::dvec4(position, 1)) * double{influence.weight};
    total += influence.weight;
  }
  return total != 0 ? sum / total : position;
}

void pose_node(const Channel& channel, const KeyPair& keys, NodePose& node) {
  if (channel.property == Property::translation) node.translation = keys.vector();
  if (channel.property == Property::rotation) node.rotation = keys.rotation();
  if (channel.property == Property::scale) node.scale = keys.vector();
  if (channel.property == Property::visible) node.visible = keys.number(0) != 0;
  if (channel.property != Property::weights) return;
  for (std::size_t weight = 0; weight < channel.width; ++weight)
    node.weights[channel.first + weight] = keys.number(weight);
}

void pose_light(Property property, const KeyPair& keys, Light& light) {
  if (property == Property::color) light.color = {keys.amount(0), keys.amount(1), keys.amount(2)};
  if (property == Property::intensity) light.intensity = keys.amount(0);
  if (property == Property::range) light.range = keys.amount(0);
  if (property == Property::inner_angle) light.inner_angle = glm::degrees(keys.amount(0));
  if (property == Property::outer_angle) light.outer_angle = glm::degrees(keys.amount(0));
}

void pose_material(Property property, const KeyPair& keys, Material& material) {
  if (property == Property::base_color)
    material.base_color = {keys.amount(0), keys.amount(1), keys.amount(2), keys.amount(3)};
  if (property == Property::alpha_cutoff) material.alpha_cutoff = keys.amount(0);
  if (property == Property::uv_offset) material.uv_offset = {keys.real(0), keys.real(1)};
  if (property == Property::uv_rotation) material.uv_rotation = glm::degrees(keys.real(0));
  if (property == Property::uv_scale) material.uv_scale = {keys.real(0), keys.real(1)};
}

}  // namespace

glm::dquat unit_quaternion(const glm::dvec4& xyzw) {
  return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

glm::dmat4 pose_matrix(const NodePose& pose) {
  glm::dmat4 matrix = glm::mat4_cast(pose.rotation);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= pose.scale[axis];
  matrix[3] = {pose.translation, 1};
  return matrix;
}

Pose rest_pose(const Model& model) {
  Pose pose{.lights = model.lights, .materials = model.materials};
  for (const Node& node : model.nodes) pose.nodes.push_back(node.rest);
  return pose;
}

void sample_animation(const Animation& animation, double seconds, Pose& pose) {
  for (const Channel& channel : animation.channels) {
    const KeyPair keys(channel, seconds);
    const Target target = target_of(channel.property);
    if (target == Target::node) pose_node(channel, keys, pose.nodes[channel.target]);
    if (target == Target::light) pose_light(channel.property, keys, pose.lights[channel.target]);
    if (target == Target::material) pose_material(channel.property, keys, pose.materials[channel.target]);
  }
}

std::vector<glm::vec3> deformed_positions(const Primitive& primitive, std::span<const double> weights,
                                          std::span<const glm::dmat4> joints) {
  std::vector<glm::vec3> positions(primitive.positions.size());
  const std::size_t per_vertex = primitive.influences.size() / positions.size();
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    glm::dvec3 position = primitive.positions[vertex];
    for (std::size_t target = 0; target < primitive.morph_offsets.size(); ++target) {
      const std::vector<glm::vec3>& offsets = primitive.morph_offsets[target];
      if (weights[target] != 0 && !offsets.empty()) position += glm::dvec3(offsets[vertex]) * weights[target];
    }
    positions[vertex] =
        joints.empty()
            ? position
            : skinned(position, std::span(primitive.influences).subspan(vertex * per_vertex, per_vertex),
                      joints);
  }
  return positions;
}

Bounds Bounds::transformed(const glm::dmat4& matrix) const {
  if (empty()) return {};
  const glm::dvec3 middle = matrix * glm::dvec4(centre(), 1);
  glm::dvec3 half(0);
  for (int axis = 0; axis < 3; ++axis)
    half += glm::abs(glm::dvec3(matrix[axis])) * (high[axis] - low[axis]) / 2.0;
  return {middle - half, middle + half};
}

PrimitiveBounds::PrimitiveBounds(const Primitive& primitive) : by_joint_(primitive.joints_used) {
  const std::size_t per_vertex = primitive.influences.size() / primitive.positions.size();
  for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
    const glm::dvec3 position = primitive.positions[vertex];
    rest_.add(position);
    bool is_pulled = false;
    for (const Influence& influence :
         std::span(primitive.influences).subspan(vertex * per_vertex, per_vertex)) {
      if (influence.weight != 0) by_joint_[influence.joint].add(position);
      is_pulled |= influence.weight != 0;
    }
    if (!is_pulled) unskinned_.add(position);
  }
  for (const std::vector<glm::vec3>& target : primitive.morph_offsets) {
    Bounds& bounds = offsets_.emplace_back();
    if (target.empty()) bounds.add(glm::dvec3(0));
    for (const glm::vec3& offset : target) bounds.add(glm::dvec3(offset));
  }
}

Bounds PrimitiveBounds::posed(std::span<const double> weights, std::span<const glm::dmat4> joints) const {
  Bounds shift{glm::dvec3(0), glm::dvec3(0)};
  for (std::size_t target = 0; target < offsets_.size(); ++target) {
    const glm::dvec3 one = offsets_[target].low * weights[target];
    const glm::dvec3 other = offsets_[target].high * weights[target];
    shift = {shift.low + glm::min(one, other), shift.high + glm::max(one, other)};
  }
  const auto morphed = [&shift](const Bounds& bounds) {
    return Bounds{bounds.low + shift.low, bounds.high + shift.high};
  };
  if (joints.empty()) return morphed(rest_);
  // A skinned vertex lies between the places to which its joints would each carry it.
  Bounds bounds = morphed(unskinned_);
  for (std::size_t joint = 0; joint < by_joint_.size(); ++joint)
    bounds.add(morphed(by_joint_[joint]).transformed(joints[joint]));
  return bounds;
}

}  // namespace shadowbench::gltf
