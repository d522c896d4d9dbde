#include "shadow_cache/material_state.hpp"

#include <algorithm>

namespace shadow_cache {

ShadowMaterial shadow_material(const Materials& materials, std::uint32_t index) {
  return {materials.albedo[index],     materials.features[index],     materials.albedo_tex[index],
          materials.alpha_mode[index], materials.alpha_cutoff[index], materials.uv_rotation[index],
          materials.uv_offset[index],  materials.uv_scale[index]};
}

std::optional<std::uint32_t> first_different_column(const ShadowMaterial& a, const ShadowMaterial& b) {
  const std::array<bool, SHADOW_MATERIAL_COLUMNS.size()> same = {
      a.albedo == b.albedo,         a.features == b.features,         a.albedo_tex == b.albedo_tex,
      a.alpha_mode == b.alpha_mode, a.alpha_cutoff == b.alpha_cutoff, a.uv_rotation == b.uv_rotation,
      a.uv_offset == b.uv_offset,   a.uv_scale == b.uv_scale};
  const auto different = std::ranges::find(same, false);
  if (different == same.end()) return std::nullopt;
  return static_cast<std::uint32_t>(different - same.begin());
}

void shadow_material_state(const Materials& materials, std::vector<ShadowMaterial>& state) {
  state.resize(materials.count);
  for (std::uint32_t index = 0; index < materials.count; ++index) {
    state[index] = shadow_material(materials, index);
  }
}

void albedo_pixel_state(const Materials& materials, const Textures& textures,
                        std::vector<std::uint32_t>& state) {
  state.resize(materials.count);
  for (std::uint32_t index = 0; index < materials.count; ++index) {
    const auto slot = static_cast<std::uint32_t>(materials.albedo_tex[index]);
    const bool tested = is_cutout(materials.alpha_mode[index]) && slot < textures.count;
    state[index] = tested ? textures.generations[slot] : 0;
  }
}

}  // namespace shadow_cache
