// Placing and moving things. The arithmetic is in double and rounded once, so that maths libraries agree.
#pragma once

#include <cstdint>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace shadowbench {

struct Transform {
  glm::vec3 position{0};
  /// Degrees about x, then y, then z.
  glm::vec3 rotation{0};
  glm::vec3 scale{1};
};

/// Endless movement, as a function of the frame number. The parts add up.
struct Motion {
  /// The radius of a level circle about the position.
  float orbit = 0;
  /// The farthest offset of a sine wave through the position.
  glm::vec3 swing{0};
  /// Degrees a frame about each axis.
  glm::vec3 spin{0};
  /// Frames for one round of the orbit and the swing.
  float period = 120;
  /// Degrees into that round on frame 0.
  float phase = 0;
  /// Units a frame, in a straight line.
  glm::vec3 velocity{0};
};

/// (cosine, sine), exact at multiples of 90.
glm::dvec2 unit_circle(double degrees);

/// Rz · Ry · Rx.
glm::dmat3 rotation_matrix(const glm::dvec3& degrees);

/// T · Rz · Ry · Rx · S.
glm::mat4 model_matrix(const Transform& transform);

/// Where `motion` has taken the transform on a frame.
Transform moved(Transform transform, const Motion& motion, std::uint32_t frame);

}  // namespace shadowbench
