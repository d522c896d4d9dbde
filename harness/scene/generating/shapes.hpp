// Generated meshes. Unless it says otherwise, each fits the unit cube about the origin and has UVs.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scene/world_state.hpp"

namespace shadowbench {

template <class T>
SharedArray<T> share(std::vector<T> values) {
  return std::make_shared<const std::vector<T>>(std::move(values));
}

shadow_cache::Box bounds_of(std::span<const glm::vec3> positions);

/// The meshes that every scenario can name: box, quad, plane, sphere, cylinder, cone and torus.
const std::vector<MeshSlot>& built_in_meshes();

/// Ten shapes of 30 to 250 triangles.
std::vector<MeshSlot> prop_meshes();
std::vector<MeshSlot> tree_meshes();
/// Crossed cards, to be cut out by a texture.
MeshSlot bush_mesh();
/// In the XY plane, with a doorway.
MeshSlot wall_mesh();
/// A twisted, fluted column of at least this many triangles.
MeshSlot statue_mesh(std::string name, std::uint32_t triangles, std::uint32_t flutes);

}  // namespace shadowbench
