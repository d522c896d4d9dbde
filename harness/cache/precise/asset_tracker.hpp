#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "column_scan.hpp"
#include "shadow_cache/material_state.hpp"
#include "shadow_cache/plan.hpp"

namespace shadow_cache {

/// The bounds of a mesh that is not listed.
inline constexpr Box UNKNOWN_BOX = {{std::numeric_limits<float>::quiet_NaN()}, {}};

/// Follows meshes, materials and textures, seeing in them only what the shadow pass reads. A frame is
/// `find_changes`, then questions, then `finish`; until then, what it keeps is the previous frame's.
class AssetTracker {
 public:
  /// Returns whether any asset differs from the frame before.
  bool find_changes(const FrameInputs& frame);
  void finish(const FrameInputs& frame);

  /// Which of a run of instances name a mesh or a material that changed.
  [[nodiscard]] RunBits users_of_changed(const std::uint32_t* meshes, const std::uint32_t* materials,
                                         std::uint32_t count) const;

  /// Why an instance that kept this mesh and material casts differently than it did, if it does.
  [[nodiscard]] std::optional<Cause> change_of(const FrameInputs& frame, std::uint32_t mesh,
                                               std::uint32_t material) const;
  /// The same for the mesh alone, as this material reads it.
  [[nodiscard]] std::optional<Cause> change_of_mesh(const FrameInputs& frame, std::uint32_t mesh,
                                                    std::uint32_t material) const;

  /// Whether one material casts on this frame just as another did on the previous one.
  [[nodiscard]] bool cast_alike(const FrameInputs& frame, std::uint32_t material_before,
                                std::uint32_t material_now) const;

  [[nodiscard]] const Box& bounds_before(std::uint32_t mesh) const {
    return mesh < meshes_.size() ? meshes_[mesh].bounds : UNKNOWN_BOX;
  }

  [[nodiscard]] std::size_t bytes_kept() const;

 private:
  struct MeshState {
    Box bounds;
    std::uint32_t generation = 0;
    std::uint32_t uv_generation = 0;
  };
  struct MaterialState {
    /// Columns that the pass does not read hold their defaults.
    ShadowMaterial read;
    std::uint32_t pixels = 0;
    bool texture_listed = true;

    [[nodiscard]] bool casts_as(const MaterialState& other) const {
      return read == other.read && pixels == other.pixels && texture_listed && other.texture_listed;
    }
  };
  /// The positions in a table that changed, counting those that only one of the two frames has.
  struct ChangedPositions {
    /// Ascending.
    std::vector<std::uint32_t> listed;
    std::vector<std::uint8_t> flags;

    template <class Differs>
    void find(std::size_t count_before, std::size_t count_now, Differs differs);
    [[nodiscard]] RunBits among(const std::uint32_t* positions, std::uint32_t count) const;
    void clear();
  };

  static MaterialState material_state(const FrameInputs& frame, std::uint32_t material);

  std::vector<MeshState> meshes_;
  std::vector<MaterialState> materials_;
  ChangedPositions changed_meshes_;
  ChangedPositions changed_materials_;
};

}  // namespace shadow_cache
