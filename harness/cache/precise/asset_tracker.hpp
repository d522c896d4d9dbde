#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "shadow_cache/material_state.hpp"
#include "shadow_cache/plan.hpp"

namespace shadow_cache {

/// Follows meshes, materials and textures, seeing in them only what the shadow pass reads.
class AssetTracker {
 public:
  /// Takes in a new frame, and returns whether any asset differs from the one before.
  bool update(const FrameInputs& frame);

  /// Why an instance that kept this mesh and material casts differently than it did, if it does.
  [[nodiscard]] std::optional<Cause> change_of(std::uint32_t mesh, std::uint32_t material) const;
  /// The same for the mesh alone, as this material reads it.
  [[nodiscard]] std::optional<Cause> change_of_mesh(std::uint32_t mesh, std::uint32_t material) const;

  /// Whether one material casts on this frame just as another did on the previous one.
  [[nodiscard]] bool cast_alike(std::uint32_t material_before, std::uint32_t material_now) const;

  /// Not finite for a mesh that is not listed.
  [[nodiscard]] Box bounds_before(std::uint32_t mesh) const;
  [[nodiscard]] Box bounds_now(std::uint32_t mesh) const;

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
  struct Tables {
    std::vector<MeshState> meshes;
    std::vector<MaterialState> materials;
  };

  static MaterialState material_state(const FrameInputs& frame, std::uint32_t material);
  static bool same_assets(const Tables& tables, const FrameInputs& frame);

  [[nodiscard]] const Tables& before() const { return changed_ ? before_ : now_; }

  Tables now_;
  /// Only up to date on a frame that changed something.
  Tables before_;
  bool changed_ = false;
};

}  // namespace shadow_cache
