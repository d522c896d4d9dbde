#include "scene/importing/posed_surfaces.hpp"

#include <cmath>
#include <numbers>

#include <glm/matrix.hpp>

namespace shadowbench {

double evenly_spread(std::uint32_t index) {
  return std::fmod(0.5 + index * std::numbers::phi, 1.0);
}

PosedSurfaces::PosedSurfaces(const ImportedModel& imported, std::uint32_t frame)
    : imported_(imported),
      player_(imported),
      pieces_(list_pieces(frame)),
      tree_(static_cast<std::uint32_t>(pieces_.size()),
            [this](std::uint32_t piece) { return pieces_[piece].bounds; }) {}

PosedSurfaces::PosedSurfaces(const PosedSurfaces& other, std::uint32_t frame)
    : PosedSurfaces(other.imported_, frame) {
  rigid_trees_ = other.rigid_trees_;
}

std::vector<PosedSurfaces::Piece> PosedSurfaces::list_pieces(std::uint32_t frame) {
  player_.play(frame);
  std::map<const glm::vec3*, gltf::Bounds> mesh_bounds;
  std::vector<Piece> pieces;
  for (std::uint32_t index = 0; index < imported_.model.nodes.size(); ++index) {
    const gltf::Node& node = imported_.model.nodes[index];
    if (!node.primitive || !player_.is_shown(index)) continue;
    gltf::Bounds& bounds = mesh_bounds[positions_of(index).data()];
    if (bounds.empty()) {
      for (const glm::vec3& position : positions_of(index)) bounds.add(glm::dvec3(position));
    }
    for (Piece piece{index}; piece.instance < (node.instances ? node.instances->size() : 1);
         ++piece.instance) {
      piece.bounds = bounds.transformed(matrix_of(piece));
      if (std::isfinite(piece.bounds.diagonal())) pieces.push_back(piece);
    }
  }
  return pieces;
}

glm::dmat4 PosedSurfaces::matrix_of(const Piece& piece) const {
  const auto& instances = imported_.model.nodes[piece.node].instances;
  return instances ? player_.model(piece.node) * (*instances)[piece.instance] : player_.model(piece.node);
}

std::span<const glm::vec3> PosedSurfaces::positions_of(std::uint32_t node) const {
  const gltf::Model& model = imported_.model;
  return is_deformed(model, model.nodes[node]) ? *player_.shape(node).positions
                                               : model.primitives[*model.nodes[node].primitive].positions;
}

const std::vector<std::uint32_t>& PosedSurfaces::indices_of(std::uint32_t node) const {
  return imported_.model.primitives[*imported_.model.nodes[node].primitive].indices;
}

const BoxTree& PosedSurfaces::triangles_of(std::uint32_t node) const {
  const bool deformed = is_deformed(imported_.model, imported_.model.nodes[node]);
  const std::span<const glm::vec3> positions = positions_of(node);
  const std::span<const std::uint32_t> indices = indices_of(node);
  const auto bounds_of_triangle = [&](std::size_t triangle) {
    gltf::Bounds bounds;
    for (const std::uint32_t corner : indices.subspan(3 * triangle, 3))
      bounds.add(glm::dvec3(positions[corner]));
    return bounds;
  };
  return (deformed ? deformed_trees_ : *rigid_trees_)
      .try_emplace(deformed ? node : *imported_.model.nodes[node].primitive,
                   static_cast<std::uint32_t>(indices.size() / 3), bounds_of_triangle)
      .first->second;
}

glm::dvec3 PosedSurfaces::point_on(const Piece& piece, double share) const {
  const std::span<const std::uint32_t> indices = indices_of(piece.node);
  const auto first = static_cast<std::size_t>(share * static_cast<double>(indices.size())) / 3 * 3;
  glm::dvec3 sum(0);
  for (const std::uint32_t corner : indices.subspan(first, 3)) sum += positions_of(piece.node)[corner];
  return matrix_of(piece) * glm::dvec4(sum / 3.0, 1);
}

std::optional<PosedSurfaces::Hit> PosedSurfaces::hit_piece(const Ray& ray, std::uint32_t piece) const {
  const std::uint32_t node = pieces_[piece].node;
  const glm::dmat4 matrix = matrix_of(pieces_[piece]);
  const glm::dmat3 to_mesh = glm::inverse(glm::dmat3(matrix));
  Ray local{to_mesh * (ray.origin - glm::dvec3(matrix[3])), to_mesh * ray.direction, ray.end};
  if (!std::isnormal(glm::length(local.direction))) return std::nullopt;
  const std::span<const glm::vec3> positions = positions_of(node);
  const std::vector<std::uint32_t>& indices = indices_of(node);
  std::optional<Hit> hit;
  triangles_of(node).along(local, [&](std::size_t triangle) {
    const glm::dvec3 corner = positions[indices[3 * triangle]];
    const glm::dvec3 one = glm::dvec3(positions[indices[3 * triangle + 1]]) - corner;
    const glm::dvec3 other = glm::dvec3(positions[indices[3 * triangle + 2]]) - corner;
    const glm::dvec3 normal = glm::cross(one, other);
    const double facing = glm::dot(normal, local.direction);
    const double distance = glm::dot(normal, corner - local.origin) / facing;
    if (!std::isnormal(distance) || distance < 0 || distance >= local.end) return;
    const glm::dvec3 sweep = glm::cross(corner - local.origin, local.direction) / facing;
    const double along_one = glm::dot(sweep, other);
    const double along_other = -glm::dot(sweep, one);
    constexpr double SEAM = 1e-9;
    if (along_one < -SEAM || along_other < -SEAM || along_one + along_other > 1 + SEAM) return;
    local.end = distance;
    hit = Hit{piece, distance, glm::normalize((facing < 0 ? normal : -normal) * to_mesh)};
  });
  return hit;
}

std::optional<PosedSurfaces::Hit> PosedSurfaces::first_hit(Ray ray,
                                                           std::optional<std::uint32_t> ignored_piece) const {
  std::optional<Hit> first;
  tree_.along(ray, [&](std::uint32_t piece) {
    if (piece == ignored_piece || !ray.meets(pieces_[piece].bounds)) return;
    if (const std::optional<Hit> hit = hit_piece(ray, piece)) {
      first = hit;
      ray.end = hit->distance;
    }
  });
  return first;
}

}  // namespace shadowbench
