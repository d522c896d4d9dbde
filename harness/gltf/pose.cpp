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

void sample_animation(const Animation& animation, double seconds, std::span<NodePose> poses) {
  for (const Channel& channel : animation.channels) {
    const KeyPair keys(channel, seconds);
    NodePose& pose = poses[channel.node];
    if (channel.property == Property::translation) pose.translation = keys.vector();
    if (channel.property == Property::rotation) pose.rotation = keys.rotation();
    if (channel.property == Property::scale) pose.scale = keys.vector();
    if (channel.property != Property::weights) continue;
    for (std::size_t target = 0; target < pose.weights.size(); ++target)
      pose.weights[target] = keys.number(target);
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

}  // namespace shadowbench::gltf
