// The parts of read_model(), in the order in which they run.
#pragma once

#include <cstdint>
#include <vector>

#include "gltf/model.hpp"
#include "gltf/source.hpp"

namespace shadowbench::gltf {

/// Fills `materials`, in file order, and the `textures` that they use.
void read_materials(Source& source, Model& model);

/// Adds the primitives of a mesh that have triangles, and gives their places in `model.primitives`.
std::vector<std::uint32_t> read_mesh(Source& source, std::size_t mesh, Model& model);

/// Fills `nodes` and `skins`, reading the meshes that the scene shows. Gives each file node's place in
/// `nodes`.
std::vector<std::uint32_t> read_nodes(Source& source, Model& model);

void read_animations(Source& source, const std::vector<std::uint32_t>& node_places, Model& model);

}  // namespace shadowbench::gltf
