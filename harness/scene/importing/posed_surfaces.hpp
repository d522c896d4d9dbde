#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scene/importing/box_tree.hpp"
#include "scene/playing/model_player.hpp"

namespace shadowbench {

/// A model's triangles on one frame, for the rays that decide what to fill in. Cutouts count as solid.
class PosedSurfaces {
 public:
  /// One primitive at one place.
  struct Piece {
    std::uint32_t node = 0;
    std::uint32_t instance = 0;
    gltf::Bounds bounds;
  };

  struct Hit {
    std::uint32_t piece = 0;
    /// In lengths of the ray's direction.
    double distance = 0;
    /// A unit vector on the side that the ray came from.
    glm::dvec3 normal{0};
  };

  /// `imported` must outlive this, and still hold its indices.
  PosedSurfaces(const ImportedModel& imported, std::uint32_t frame);
  /// The same model on another frame. The two share what they learn of rigid meshes.
  PosedSurfaces(const PosedSurfaces& other, std::uint32_t frame);

  [[nodiscard]] const ModelPlayer& player() const { return player_; }
  /// Those that are shown.
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  /// The centre of the triangle that lies `share` of the way through the piece's list.
  [[nodiscard]] glm::dvec3 point_on(const Piece& piece, double share) const;
  [[nodiscard]] std::optional<Hit> first_hit(Ray ray, std::optional<std::uint32_t> ignored_piece = {}) const;

 private:
  using Trees = std::map<std::uint32_t, BoxTree>;

  [[nodiscard]] std::vector<Piece> list_pieces(std::uint32_t frame);
  [[nodiscard]] glm::dmat4 matrix_of(const Piece& piece) const;
  [[nodiscard]] std::span<const glm::vec3> positions_of(std::uint32_t node) const;
  [[nodiscard]] const std::vector<std::uint32_t>& indices_of(std::uint32_t node) const;
  [[nodiscard]] const BoxTree& triangles_of(std::uint32_t node) const;
  [[nodiscard]] std::optional<Hit> hit_piece(const Ray& ray, std::uint32_t piece) const;

  const ImportedModel& imported_;
  ModelPlayer player_;
  std::vector<Piece> pieces_;
  BoxTree tree_;
  /// Built when a ray first needs them: by primitive, and for deformed meshes by node.
  std::shared_ptr<Trees> rigid_trees_ = std::make_shared<Trees>();
  mutable Trees deformed_trees_;
};

/// Numbers that spread evenly from 0 to 1, however many are taken.
double evenly_spread(std::uint32_t index);

}  // namespace shadowbench
