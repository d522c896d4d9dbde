#include "scene/transform.hpp"

#include <cmath>
#include <numbers>

namespace shadowbench {

glm::dvec2 unit_circle(double degrees) {
  if (degrees == 0) return {1, 0};
  int quarters = 0;
  const double radians = std::remquo(degrees, 90.0, &quarters) * (std::numbers::pi / 180);
  const double cosine = std::cos(radians);
  const double sine = std::sin(radians);
  switch (static_cast<unsigned>(quarters) % 4) {
    case 0:
      return {cosine, sine};
    case 1:
      return {-sine, cosine};
    case 2:
      return {-cosine, -sine};
    default:
      return {sine, -cosine};
  }
}

glm::dmat3 rotation_matrix(const glm::dvec3& degrees) {
  const glm::dvec2 x = unit_circle(degrees.x);
  const glm::dvec2 y = unit_circle(degrees.y);
  const glm::dvec2 z = unit_circle(degrees.z);
  return glm::dmat3(z[0], z[1], 0, -z[1], z[0], 0, 0, 0, 1) *
         glm::dmat3(y[0], 0, -y[1], 0, 1, 0, y[1], 0, y[0]) *
         glm::dmat3(1, 0, 0, 0, x[0], x[1], 0, -x[1], x[0]);
}

glm::mat4 model_matrix(const Transform& transform) {
  const glm::dmat3 rotation = rotation_matrix(transform.rotation);
  glm::mat4 model;
  // Adding 0 turns -0 into 0, so that equal placements have equal bytes.
  for (int axis = 0; axis < 3; ++axis)
    model[axis] = {glm::vec3(rotation[axis] * double{transform.scale[axis]} + 0.0), 0};
  model[3] = {transform.position + 0.0F, 1};
  return model;
}

Transform moved(Transform transform, const Motion& motion, std::uint32_t frame) {
  const glm::dvec2 round = unit_circle(motion.phase + 360.0 * frame / motion.period);
  transform.position =
      glm::dvec3(transform.position) + glm::dvec3(round.x, 0, round.y) * double{motion.orbit} +
      glm::dvec3(motion.swing) * round.y + glm::dvec3(motion.velocity) * static_cast<double>(frame);
  for (int axis = 0; axis < 3; ++axis) {
    if (motion.spin[axis] == 0) continue;
    transform.rotation[axis] =
        static_cast<float>(std::fmod(transform.rotation[axis] + double{motion.spin[axis]} * frame, 360));
  }
  return transform;
}

}  // namespace shadowbench
