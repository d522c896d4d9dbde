// The parts of read_model(), in the order in which they run.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gltf/source.hpp"

namespace shadowbench::gltf {

/// Fills `materials`, in file order, and the `textures` that they use.
void read_materials(Source& source, Model& model);

struct DracoMesh {
  std::size_t vertices = 0;
  /// Three to a triangle.
  std::vector<std::uint32_t> indices;
  /// By glTF attribute name, as read_floats() would give them.
  std::map<std::string, std::vector<float>> attributes;
};

/// `compression` is the primitive's KHR_draco_mesh_compression object.
DracoMesh decode_draco(Source& source, const tinygltf::Primitive& primitive, const JsonValue& compression);

/// Adds the primitives of a mesh that have triangles, and gives their places in `model.primitives`.
std::vector<std::uint32_t> read_mesh(Source& source, std::size_t mesh, Model& model);

/// Fills `nodes`, `skins` and `lights`, reading the meshes that the scene shows. Gives each file node's place
/// in `nodes`.
std::vector<std::uint32_t> read_nodes(Source& source, Model& model);

void read_animations(Source& source, const std::vector<std::uint32_t>& node_places, Model& model);

}  // namespace shadowbench::gltf
