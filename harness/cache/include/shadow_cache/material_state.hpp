// The parts of materials and textures that a shadow can depend on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

inline constexpr std::array<std::string_view, 8> SHADOW_MATERIAL_COLUMNS = {
    "albedo", "features", "albedo_tex", "alpha_mode", "alpha_cutoff", "uv_rotation", "uv_offset", "uv_scale"};

/// One material's SHADOW_MATERIAL_COLUMNS, in that order.
struct ShadowMaterial {
  Vec4 albedo{};
  std::uint32_t features = 0;
  std::int32_t albedo_tex = NO_TEXTURE;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0;
  float uv_rotation = 0;
  Vec2 uv_offset{};
  Vec2 uv_scale{};

  /// A NaN equals nothing, so a material that holds one always counts as changed.
  bool operator==(const ShadowMaterial&) const = default;
};

ShadowMaterial shadow_material(const Materials& materials, std::uint32_t index);

/// The index in SHADOW_MATERIAL_COLUMNS of the first column that differs.
std::optional<std::uint32_t> first_different_column(const ShadowMaterial& a, const ShadowMaterial& b);

/// Copies every material into `state`, reusing its storage.
void shadow_material_state(const Materials& materials, std::vector<ShadowMaterial>& state);

/// For each material, the generation of its albedo texture if it is a cutout and names one, else 0.
void albedo_pixel_state(const Materials& materials, const Textures& textures,
                        std::vector<std::uint32_t>& state);

}  // namespace shadow_cache
