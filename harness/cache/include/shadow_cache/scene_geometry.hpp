// Everything but the lights' keys that the `scene` policy compares from frame to frame.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shadow_cache/inputs.hpp"
#include "shadow_cache/material_state.hpp"
#include "shadow_cache/plan.hpp"

namespace shadow_cache {

struct BlockState {
  std::uint32_t id = ANONYMOUS_BLOCK;
  std::uint32_t generation = 0;
  std::uint32_t first_slot = 0;
  std::uint32_t size = 0;

  bool operator==(const BlockState&) const = default;
};

/// The small part of a frame's geometry: all but the arrays over its instances.
struct SceneTables {
  struct MeshContent {
    std::uint32_t generation = 0;
    std::uint32_t uv_generation = 0;

    bool operator==(const MeshContent&) const = default;
  };
  struct RowMask {
    std::optional<std::uint32_t> owner;
    std::uint32_t caster_mask = 0;
  };

  AtlasLayout atlas;
  float near_plane = 0;
  std::vector<ShadowMaterial> materials;
  std::vector<std::uint32_t> pixels;
  std::vector<MeshContent> meshes;
  std::vector<BlockState> blocks;
  /// The rows of each atlas in turn.
  std::vector<RowMask> masks;
  /// False if the arrays do not cover the pass, a block is anonymous, or a cutout names no known texture.
  /// `instance_geometry` also clears it if an instance's mesh or material is not in its table.
  bool known = false;
  std::uint32_t texture_count = 0;
};

/// A copy of one frame's geometry.
struct SceneGeometry {
  SceneTables tables;
  std::vector<Matrix> models;
  std::vector<std::uint32_t> meshes;
  std::vector<std::uint32_t> materials;
  std::vector<std::uint32_t> layers;
  /// Only to name culprits: ids are not compared.
  std::vector<std::uint32_t> ids;
  bool finite = false;

  /// Whether both draw the same maps for certain. A frame of unknown state matches nothing, not even itself.
  [[nodiscard]] bool matches(const SceneGeometry& other) const;

  /// The first way in which a later frame differs, read in place so that a still frame copies no instance.
  [[nodiscard]] std::optional<Cause> difference(const SceneTables& later, const Instances& instances) const;
};

/// Both reuse the storage of their last argument.
void scene_tables(const FrameInputs& frame, SceneTables& tables);
void instance_geometry(const FrameInputs& frame, SceneGeometry& geometry);

SceneGeometry instance_geometry(const FrameInputs& frame);

}  // namespace shadow_cache
