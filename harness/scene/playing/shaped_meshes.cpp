#include "scene/playing/shaped_meshes.hpp"

#include <algorithm>

#include "scene/generating/shapes.hpp"

namespace shadowbench {

ShapedMeshes::ShapedMeshes(const Script& script)
    : is_needed_(std::ranges::any_of(script.materials.versions, &MaterialSlot::shapes_meshes)) {}

void ShapedMeshes::play(WorldState& state) {
  if (!is_needed_) return;
  std::map<std::uint32_t, std::vector<Use>> before;
  before.swap(uses_);
  const InstanceArrays& casters = state.casters;
  for (std::size_t slot = 0; slot < casters.ids.size(); ++slot) {
    const MaterialSlot& material = state.materials[casters.materials[slot]];
    if (!material.shapes_meshes()) continue;
    uses_[casters.meshes[slot]].push_back({casters.ids[slot], material.cull, material.displace});
    before.try_emplace(casters.meshes[slot]);
  }
  for (const auto& [slot, old_uses] : before) {
    MeshSlot& mesh = state.meshes[slot];
    const std::vector<Use> uses = uses_.contains(slot) ? uses_[slot] : std::vector<Use>();
    if (uses != old_uses) ++mesh.generation;
    if (!mesh.positions) continue;
    const shadow_cache::Box plain = mesh.bounds = bounds_of(*mesh.positions);
    for (const Use& use : uses) {
      for (int axis = 0; axis < 3; ++axis) {
        mesh.bounds.min[axis] = std::min(mesh.bounds.min[axis], plain.min[axis] + use.displace[axis]);
        mesh.bounds.max[axis] = std::max(mesh.bounds.max[axis], plain.max[axis] + use.displace[axis]);
      }
    }
  }
}

}  // namespace shadowbench
