#include "scene/generating/shapes.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include <glm/common.hpp>

#include "scene/transform.hpp"

namespace shadowbench {
namespace {

/// Points (radius, height), from the bottom up.
using Profile = std::vector<glm::dvec2>;

struct ShapeBuilder {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec2> uvs;
  std::vector<std::uint32_t> indices;

  void add_card(glm::vec3 centre, glm::vec3 right, glm::vec3 up) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    for (const glm::vec2 uv : {glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0), glm::vec2(0, 0)}) {
      positions.push_back(centre + right * (uv.x - 0.5F) + up * (0.5F - uv.y));
      uvs.push_back(uv);
    }
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(first + corner);
  }

  void add_box(glm::vec3 centre, glm::vec3 size) {
    const glm::vec3 x(size.x, 0, 0);
    const glm::vec3 y(0, size.y, 0);
    const glm::vec3 z(0, 0, size.z);
    for (const float side : {1.0F, -1.0F}) {
      add_card(centre + x * side / 2.0F, -z * side, y);
      add_card(centre + y * side / 2.0F, x, -z * side);
      add_card(centre + z * side / 2.0F, x * side, y);
    }
  }

  /// Turns the profile about the y axis. Vertices go ring by ring, with the seam's twice.
  void add_lathe(const Profile& profile, std::uint32_t segments) {
    for (std::size_t ring = 0; ring < profile.size(); ++ring) {
      for (std::uint32_t segment = 0; segment <= segments; ++segment) {
        const glm::dvec2 around = unit_circle(360.0 * segment / segments) * profile[ring].x;
        const auto here = static_cast<std::uint32_t>(positions.size());
        positions.emplace_back(around.x, profile[ring].y, -around.y);
        uvs.emplace_back(1.0 * segment / segments,
                         1 - static_cast<double>(ring) / static_cast<double>(profile.size() - 1));
        if (ring == 0 || segment == 0) continue;
        const std::uint32_t below = here - segments - 1;
        if (profile[ring - 1].x != 0) indices.insert(indices.end(), {below - 1, below, here});
        if (profile[ring].x != 0) indices.insert(indices.end(), {below - 1, here, here - 1});
      }
    }
  }

  MeshSlot finish(std::string name) {
    const shadow_cache::Box bounds = bounds_of(positions);
    return {.name = std::move(name),
            .positions = share(std::move(positions)),
            .indices = share(std::move(indices)),
            .uvs = share(std::move(uvs)),
            .bounds = bounds};
  }
};

MeshSlot lathe(std::string name, const Profile& profile, std::uint32_t segments) {
  ShapeBuilder shape;
  shape.add_lathe(profile, segments);
  return shape.finish(std::move(name));
}

MeshSlot card(std::string name, glm::vec3 up) {
  ShapeBuilder shape;
  shape.add_card({0, 0, 0}, {1, 0, 0}, up);
  return shape.finish(std::move(name));
}

Profile arc(double centre, double radius, double degrees, std::uint32_t steps) {
  Profile profile;
  for (std::uint32_t step = 0; step <= steps; ++step) {
    profile.push_back(glm::dvec2(centre, 0) + unit_circle(degrees * step / steps - 90) * radius);
  }
  return profile;
}

/// Closes both ends of a profile.
Profile capped(Profile profile) {
  if (profile.front().x != 0) profile.insert(profile.begin(), {0, profile.front().y});
  if (profile.back().x != 0) profile.emplace_back(0, profile.back().y);
  return profile;
}

}  // namespace

shadow_cache::Box bounds_of(std::span<const glm::vec3> positions) {
  glm::vec3 low(std::numeric_limits<float>::infinity());
  glm::vec3 high = -low;
  for (const glm::vec3& position : positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

const std::vector<MeshSlot>& built_in_meshes() {
  static const std::vector<MeshSlot> meshes = [] {
    ShapeBuilder box;
    box.add_box({0, 0, 0}, {1, 1, 1});
    return std::vector{box.finish("box"),
                       card("quad", {0, 1, 0}),
                       card("plane", {0, 0, -1}),
                       lathe("sphere", arc(0, 0.5, 180, 16), 32),
                       lathe("cylinder", capped({{0.5, -0.5}, {0.5, 0.5}}), 32),
                       lathe("cone", capped({{0.5, -0.5}, {0, 0.5}}), 32),
                       lathe("torus", arc(0.375, 0.125, 360, 12), 24)};
  }();
  return meshes;
}

std::vector<MeshSlot> prop_meshes() {
  return {
      lathe("spike", capped({{0.5, -0.5}, {0, 0.5}}), 16),
      lathe("crate", capped({{0.45, -0.5}, {0.5, -0.45}, {0.5, 0.45}, {0.45, 0.5}}), 4),
      lathe("gem", capped({{0.2, -0.5}, {0.5, 0.15}, {0.3, 0.5}}), 8),
      lathe("drum", capped({{0.5, -0.5}, {0.5, 0.5}}), 16),
      lathe("barrel", capped({{0.38, -0.5}, {0.5, -0.2}, {0.5, 0.2}, {0.38, 0.5}}), 12),
      lathe("spool", capped({{0.5, -0.5}, {0.5, -0.35}, {0.2, -0.3}, {0.2, 0.3}, {0.5, 0.35}, {0.5, 0.5}}),
            12),
      lathe("ball", arc(0, 0.5, 180, 8), 12),
      lathe("vase",
            capped({{0.25, -0.5}, {0.45, -0.3}, {0.5, -0.05}, {0.38, 0.2}, {0.16, 0.35}, {0.28, 0.5}}), 16),
      lathe(
          "mushroom",
          capped({{0.2, -0.5}, {0.13, -0.2}, {0.15, 0.1}, {0.5, 0.08}, {0.44, 0.28}, {0.25, 0.44}, {0, 0.5}}),
          16),
      lathe("pawn",
            capped({{0.5, -0.5},
                    {0.45, -0.38},
                    {0.2, -0.25},
                    {0.12, 0.1},
                    {0.3, 0.15},
                    {0.14, 0.2},
                    {0.24, 0.33},
                    {0.16, 0.46},
                    {0, 0.5}}),
            15),
  };
}

std::vector<MeshSlot> tree_meshes() {
  return {
      lathe("pine",
            capped({{0.04, -0.5},
                    {0.03, -0.25},
                    {0.3, -0.27},
                    {0.1, 0},
                    {0.22, -0.02},
                    {0.06, 0.22},
                    {0.14, 0.2},
                    {0, 0.5}}),
            10),
      lathe("oak", capped({{0.06, -0.5}, {0.035, -0.05}, {0.24, 0}, {0.32, 0.17}, {0.22, 0.4}, {0, 0.5}}), 9),
      lathe("poplar", capped({{0.03, -0.5}, {0.025, -0.28}, {0.13, -0.15}, {0.14, 0.1}, {0, 0.5}}), 8),
  };
}

MeshSlot bush_mesh() {
  ShapeBuilder shape;
  for (const double degrees : {0, 60, 120}) {
    const glm::vec2 along = unit_circle(degrees);
    shape.add_card({0, 0, 0}, {along.x, 0, along.y}, {0, 1, 0});
  }
  shape.add_card({0, 0.1, 0}, {1, 0, 0}, {0, 0, -1});
  return shape.finish("bush");
}

MeshSlot wall_mesh() {
  ShapeBuilder shape;
  shape.add_box({-0.3, 0, 0}, {0.4, 1, 1});
  shape.add_box({0.3, 0, 0}, {0.4, 1, 1});
  shape.add_box({0, 0.375, 0}, {0.2, 0.25, 1});
  return shape.finish("wall");
}

MeshSlot statue_mesh(std::string name, std::uint32_t triangles, std::uint32_t flutes) {
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(triangles / 2.0)));
  Profile profile;
  for (std::uint32_t ring = 0; ring < side; ++ring) {
    const double height = 1.0 * ring / (side - 1);
    profile.emplace_back(0.38 + 0.12 * unit_circle(height * 630).x, height - 0.5);
  }
  ShapeBuilder shape;
  shape.add_lathe(capped(profile), side);
  for (std::size_t i = 0; i < shape.positions.size(); ++i) {
    glm::vec3& position = shape.positions[i];
    const double around = 360.0 * static_cast<double>(i % (side + 1) % side) / side;
    const double depth = 0.88 + 0.12 * unit_circle((around + 140.0 * position.y) * flutes).x;
    position = glm::dvec3(position) * glm::dvec3(depth, 1, depth);
  }
  return shape.finish(std::move(name));
}

}  // namespace shadowbench
