#include "precise/asset_tracker.hpp"

#include <limits>
#include <utility>

#include "column_scan.hpp"

namespace shadow_cache {
namespace {

constexpr Box UNKNOWN_BOX = {{std::numeric_limits<float>::quiet_NaN()}, {}};

}  // namespace

AssetTracker::MaterialState AssetTracker::material_state(const FrameInputs& frame, std::uint32_t material) {
  const Materials& materials = frame.materials;
  MaterialState state;
  if (!is_cutout(materials.alpha_mode[material])) return state;

  state.read.alpha_mode = AlphaMode::mask;
  state.read.albedo[3] = materials.albedo[material][3];
  state.read.alpha_cutoff = materials.alpha_cutoff[material];
  state.read.features = materials.features[material] & FEATURE_NO_ALBEDO_TEXTURE;
  state.read.albedo_tex = sampled_texture(materials.albedo_tex[material], materials.features[material]);
  if (state.read.albedo_tex == NO_TEXTURE) return state;

  state.read.uv_rotation = materials.uv_rotation[material];
  state.read.uv_offset = materials.uv_offset[material];
  state.read.uv_scale = materials.uv_scale[material];
  const auto texture = static_cast<std::uint32_t>(state.read.albedo_tex);
  state.texture_listed = texture < frame.textures.count;
  if (state.texture_listed) state.pixels = frame.textures.generations[texture];
  return state;
}

bool AssetTracker::same_assets(const Tables& tables, const FrameInputs& frame) {
  const Meshes& meshes = frame.meshes;
  if (tables.meshes.size() != meshes.count || tables.materials.size() != frame.materials.count) return false;
  for (std::uint32_t mesh = 0; mesh < meshes.count; ++mesh) {
    const MeshState& kept = tables.meshes[mesh];
    if (kept.generation != meshes.generations[mesh] || kept.uv_generation != meshes.uv_generations[mesh] ||
        !same_bits(meshes.bounds.address(mesh), kept.bounds)) {
      return false;
    }
  }
  for (std::uint32_t material = 0; material < frame.materials.count; ++material) {
    const MaterialState& kept = tables.materials[material];
    if (!is_cutout(kept.read.alpha_mode) && !is_cutout(frame.materials.alpha_mode[material])) continue;
    if (!kept.casts_as(material_state(frame, material))) return false;
  }
  return true;
}

bool AssetTracker::update(const FrameInputs& frame) {
  changed_ = !same_assets(now_, frame);
  if (!changed_) return false;

  std::swap(before_, now_);
  const Meshes& meshes = frame.meshes;
  now_.meshes.resize(meshes.count);
  for (std::uint32_t mesh = 0; mesh < meshes.count; ++mesh) {
    now_.meshes[mesh] = {meshes.bounds[mesh], meshes.generations[mesh], meshes.uv_generations[mesh]};
  }
  now_.materials.resize(frame.materials.count);
  for (std::uint32_t material = 0; material < frame.materials.count; ++material) {
    now_.materials[material] = material_state(frame, material);
  }
  return true;
}

std::optional<Cause> AssetTracker::change_of_mesh(std::uint32_t mesh, std::uint32_t material) const {
  if (mesh >= std::min(before().meshes.size(), now_.meshes.size()) || material >= now_.materials.size()) {
    return Cause{Reason::unknown_state};
  }
  const MeshState& was = before().meshes[mesh];
  const MeshState& is = now_.meshes[mesh];
  if (was.generation != is.generation || !same_bits(&was.bounds, is.bounds) ||
      (is_cutout(now_.materials[material].read.alpha_mode) && was.uv_generation != is.uv_generation)) {
    return Cause{Reason::vertices_rewritten, mesh};
  }
  return std::nullopt;
}

std::optional<Cause> AssetTracker::change_of(std::uint32_t mesh, std::uint32_t material) const {
  if (const std::optional<Cause> cause = change_of_mesh(mesh, material)) return cause;
  if (material >= before().materials.size()) return Cause{Reason::unknown_state};
  const MaterialState& was = before().materials[material];
  const MaterialState& is = now_.materials[material];
  if (was.casts_as(is)) return std::nullopt;

  // A change of mode also changes which other columns are read, and is the one to name.
  ShadowMaterial compared = is.read;
  if (was.read.alpha_mode != is.read.alpha_mode) {
    compared = was.read;
    compared.alpha_mode = is.read.alpha_mode;
  }
  if (const auto column = first_different_column(was.read, compared)) {
    return Cause{Reason::material_field, material, *column};
  }
  if (!was.texture_listed || !is.texture_listed) return Cause{Reason::unknown_state};
  return Cause{Reason::texture_pixels, static_cast<std::uint32_t>(is.read.albedo_tex)};
}

bool AssetTracker::cast_alike(std::uint32_t material_before, std::uint32_t material_now) const {
  return material_before < before().materials.size() && material_now < now_.materials.size() &&
         before().materials[material_before].casts_as(now_.materials[material_now]);
}

Box AssetTracker::bounds_before(std::uint32_t mesh) const {
  return mesh < before().meshes.size() ? before().meshes[mesh].bounds : UNKNOWN_BOX;
}

Box AssetTracker::bounds_now(std::uint32_t mesh) const {
  return mesh < now_.meshes.size() ? now_.meshes[mesh].bounds : UNKNOWN_BOX;
}

std::size_t AssetTracker::bytes_kept() const {
  return heap_bytes(now_.meshes, now_.materials, before_.meshes, before_.materials);
}

}  // namespace shadow_cache
