#include "precise/asset_tracker.hpp"

#include "vectorised.hpp"

namespace shadow_cache {
namespace {

SHADOW_CACHE_VECTORISED bool any_within(const std::uint32_t* values, std::uint32_t count, std::uint32_t low,
                                        std::uint32_t high) {
  std::uint32_t nearest = ~0U;
  for (std::uint32_t index = 0; index < count; ++index) nearest = std::min(nearest, values[index] - low);
  return nearest <= high - low;
}

}  // namespace

template <class Differs>
void AssetTracker::ChangedPositions::find(std::size_t count_before, std::size_t count_now, Differs differs) {
  const auto [shared, either] = std::minmax(count_before, count_now);
  for (std::uint32_t position = 0; position < either; ++position) {
    if (position >= shared || differs(position)) listed.push_back(position);
  }
  if (flags.size() < either) resize_with_room(flags, either);
  for (const std::uint32_t position : listed) flags[position] = 1;
}

RunBits AssetTracker::ChangedPositions::among(const std::uint32_t* positions, std::uint32_t count) const {
  if (listed.empty() || !any_within(positions, count, listed.front(), listed.back())) return 0;
  RunBits bits = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (positions[index] < flags.size()) bits |= RunBits{flags[positions[index]]} << index;
  }
  return bits;
}

void AssetTracker::ChangedPositions::clear() {
  for (const std::uint32_t position : listed) flags[position] = 0;
  listed.clear();
}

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

bool AssetTracker::find_changes(const FrameInputs& frame) {
  // Again, in case an exception kept the last frame from finishing.
  changed_meshes_.clear();
  changed_materials_.clear();
  const Meshes meshes = frame.meshes;
  changed_meshes_.find(meshes_.size(), meshes.count, [&](std::uint32_t mesh) {
    const MeshState& kept = meshes_[mesh];
    return kept.generation != meshes.generations[mesh] || kept.uv_generation != meshes.uv_generations[mesh] ||
           !same_bits(meshes.bounds.address(mesh), kept.bounds);
  });
  changed_materials_.find(materials_.size(), frame.materials.count, [&](std::uint32_t material) {
    const MaterialState& kept = materials_[material];
    return (is_cutout(kept.read.alpha_mode) || is_cutout(frame.materials.alpha_mode[material])) &&
           !kept.casts_as(material_state(frame, material));
  });
  return !changed_meshes_.listed.empty() || !changed_materials_.listed.empty();
}

void AssetTracker::finish(const FrameInputs& frame) {
  const Meshes& meshes = frame.meshes;
  resize_with_room(meshes_, meshes.count);
  for (const std::uint32_t mesh : changed_meshes_.listed) {
    if (mesh < meshes.count)
      meshes_[mesh] = {meshes.bounds[mesh], meshes.generations[mesh], meshes.uv_generations[mesh]};
  }
  resize_with_room(materials_, frame.materials.count);
  for (const std::uint32_t material : changed_materials_.listed) {
    if (material < materials_.size()) materials_[material] = material_state(frame, material);
  }
}

RunBits AssetTracker::users_of_changed(const std::uint32_t* meshes, const std::uint32_t* materials,
                                       std::uint32_t count) const {
  return changed_meshes_.among(meshes, count) | changed_materials_.among(materials, count);
}

std::optional<Cause> AssetTracker::change_of_mesh(const FrameInputs& frame, std::uint32_t mesh,
                                                  std::uint32_t material) const {
  const Meshes& meshes = frame.meshes;
  if (mesh >= meshes_.size() || mesh >= meshes.count || material >= frame.materials.count)
    return Cause{Reason::unknown_state};
  if (changed_meshes_.flags[mesh] == 0) return std::nullopt;
  const MeshState& was = meshes_[mesh];
  if (was.generation != meshes.generations[mesh] || !same_bits(meshes.bounds.address(mesh), was.bounds) ||
      is_cutout(frame.materials.alpha_mode[material])) {
    return Cause{Reason::vertices_rewritten, mesh};
  }
  return std::nullopt;
}

std::optional<Cause> AssetTracker::change_of(const FrameInputs& frame, std::uint32_t mesh,
                                             std::uint32_t material) const {
  if (const std::optional<Cause> cause = change_of_mesh(frame, mesh, material)) return cause;
  if (material >= materials_.size()) return Cause{Reason::unknown_state};
  if (changed_materials_.flags[material] == 0) return std::nullopt;
  const MaterialState& was = materials_[material];
  const MaterialState is = material_state(frame, material);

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

bool AssetTracker::cast_alike(const FrameInputs& frame, std::uint32_t material_before,
                              std::uint32_t material_now) const {
  return material_before < materials_.size() && material_now < frame.materials.count &&
         materials_[material_before].casts_as(material_state(frame, material_now));
}

std::size_t AssetTracker::bytes_kept() const {
  return heap_bytes(meshes_, materials_, changed_meshes_.listed, changed_meshes_.flags,
                    changed_materials_.listed, changed_materials_.flags);
}

}  // namespace shadow_cache
