#include "shadow_cache/material_state.hpp"

namespace shadow_cache {

ShadowMaterial shadow_material(const Materials& materials, std::uint32_t index) {
  ShadowMaterial material;
  for_each_material_field(
      [&](const char*, auto member, auto) { member(material) = member(materials)[index]; });
  return material;
}

std::optional<std::uint32_t> first_different_column(const ShadowMaterial& a, const ShadowMaterial& b) {
  std::optional<std::uint32_t> different;
  std::uint32_t column = 0;
  for_each_material_field([&](const char*, auto member, auto) {
    if (!different && member(a) != member(b)) different = column;
    ++column;
  });
  return different;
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
