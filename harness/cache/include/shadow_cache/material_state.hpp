// The parts of materials and textures that a shadow can depend on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

/// The table of the material fields that a shadow can depend on. Calls `visit(name, member, default value)`
/// for each, in order, where `member(x)` is the member of that name in any struct: one material, or the
/// columns of all.
template <class Visit>
constexpr void for_each_material_field(Visit visit) {
#define SHADOW_CACHE_FIELD(name, ...) \
  visit(#name, [](auto& owner) -> auto& { return owner.name; }, __VA_ARGS__)
  SHADOW_CACHE_FIELD(albedo, Vec4{1, 1, 1, 1});
  SHADOW_CACHE_FIELD(features, std::uint32_t{0});
  SHADOW_CACHE_FIELD(albedo_tex, NO_TEXTURE);
  SHADOW_CACHE_FIELD(alpha_mode, AlphaMode::opaque);
  SHADOW_CACHE_FIELD(alpha_cutoff, 0.5F);
  SHADOW_CACHE_FIELD(uv_rotation, 0.0F);
  SHADOW_CACHE_FIELD(uv_offset, Vec2{0, 0});
  SHADOW_CACHE_FIELD(uv_scale, Vec2{1, 1});
#undef SHADOW_CACHE_FIELD
}

/// The names of those fields.
inline constexpr auto SHADOW_MATERIAL_COLUMNS = [] {
  constexpr std::size_t COUNT = [] {
    std::size_t count = 0;
    for_each_material_field([&](const char*, auto, auto) { ++count; });
    return count;
  }();
  std::array<std::string_view, COUNT> names;
  std::size_t next = 0;
  for_each_material_field([&](const char* name, auto, auto) { names[next++] = name; });
  return names;
}();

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
