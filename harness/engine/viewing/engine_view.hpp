// The camera that an engine draws through, and the receivers that the harness puts before it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace shadowbench {

struct EngineCamera {
  glm::dvec3 position{0};
  /// Right, up and backward.
  glm::dmat3 axes{1};
  /// Vertical, in degrees.
  double fov = 30;
  double near_plane = 0.05;
  double far_plane = 100;
  std::uint32_t width = 160;
  std::uint32_t height = 128;

  /// `from` need not be a unit vector.
  static EngineCamera framing(const glm::dvec3& centre, double radius,
                              const glm::dvec3& from = {0.33, 0.8, 0.5});
  /// +Y is up, or -Z for a camera that looks along Y.
  void aim_at(const glm::dvec3& target);

  /// In pixels from the top left corner. Nothing for a point that is out of view.
  [[nodiscard]] std::optional<glm::dvec2> project(const glm::dvec3& point) const;
  /// From the camera through a place in the picture, with a depth of 1.
  [[nodiscard]] glm::dvec3 ray(const glm::dvec2& pixel) const;
};

/// A white triangle that covers the centre of one pixel and no other. The pixel shows whether one light
/// reaches one point.
struct Receiver {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  double depth = 0;
  /// For shading: toward the light.
  glm::dvec3 normal{0};
  /// The light's id.
  std::uint32_t light = 0;
};

struct EngineView {
  EngineCamera camera;
  std::vector<Receiver> receivers;
  /// For a picture that people look at. Else nothing but the receivers need be drawn.
  bool show_casters = false;

  [[nodiscard]] glm::dvec3 position_of(const Receiver& receiver) const {
    return camera.position + camera.ray(glm::dvec2(receiver.x, receiver.y) + 0.5) * receiver.depth;
  }
};

}  // namespace shadowbench
