#pragma once

#include <span>

#include <shadow_cache/material_state.hpp>

namespace shadowbench {

/// The columns of any structs that have a member for each of the library's material fields.
template <class Material>
shadow_cache::Materials material_columns(std::span<const Material> materials) {
  shadow_cache::Materials columns{.count = static_cast<std::uint32_t>(materials.size())};
  if (materials.empty()) return columns;
  shadow_cache::for_each_material_field([&](const char*, auto member, auto fallback) {
    static_assert(sizeof(member(materials.front())) == sizeof(fallback));
    member(columns) = {&member(materials.front()), sizeof(Material)};
  });
  return columns;
}

}  // namespace shadowbench
