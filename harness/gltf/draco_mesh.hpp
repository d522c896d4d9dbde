#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gltf/source.hpp"

namespace shadowbench::gltf {

struct DracoMesh {
  std::size_t vertices = 0;
  /// Three to a triangle.
  std::vector<std::uint32_t> indices;
  /// By glTF attribute name, as read_floats() would give them.
  std::map<std::string, std::vector<float>> attributes;
};

/// `compression` is the primitive's KHR_draco_mesh_compression object.
DracoMesh decode_draco(Source& source, const tinygltf::Primitive& primitive, const JsonValue& compression);

}  // namespace shadowbench::gltf
