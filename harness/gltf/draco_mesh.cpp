#include <array>
#include <cmath>
#include <exception>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/format.h>

#include "gltf/accessors.hpp"
#include "gltf/readers.hpp"
#include "gltf/validate.hpp"
#include "io/text.hpp"

namespace shadowbench::gltf {
namespace {

/// The decoder allocates for the counts at the start of the data, whatever its length, so they are checked
/// first.
void reserve_draco_counts(Source& source, std::string_view bytes, const JsonValue& place) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok())
    place.fail("the Draco data is corrupt (no header)");
  if (header.version_major != 2 || header.version_minor != 2) {
    place.fail(fmt::format("Draco bitstream {}.{} is not supported: glTF uses 2.2", header.version_major,
                           header.version_minor));
  }
  draco::GeometryMetadata metadata;
  std::uint8_t traversal = 0;
  std::uint32_t faces = 0;
  std::uint32_t vertices = 0;
  const bool is_sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
  if (((header.flags & METADATA_FLAG_MASK) != 0 &&
       !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) ||
      (!is_sequential && !buffer.Decode(&traversal)) ||
      !draco::DecodeVarint(is_sequential ? &faces : &vertices, &buffer) ||
      !draco::DecodeVarint(is_sequential ? &vertices : &faces, &buffer)) {
    place.fail("the Draco data is corrupt (no counts)");
  }
  if (faces > MAX_ELEMENTS / 3 || vertices > MAX_ELEMENTS) {
    place.fail(fmt::format("{} triangles over {} vertices is past the limit of {} indices or vertices", faces,
                           vertices, MAX_ELEMENTS));
  }
  source.reserve(sizeof(draco::Mesh::Face) * faces + sizeof(draco::PointIndex) * vertices, place);
}

std::unique_ptr<draco::Mesh> run_draco(std::string_view bytes, const JsonValue& place) {
  std::string cause;
  try {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (decoded.ok()) return std::move(decoded).value();
    cause = decoded.status().error_msg_string();
  } catch (const std::exception& error) {
    cause = error.what();
  }
  place.fail(fmt::format("the Draco data is corrupt ({})", printable(cause)));
}

std::vector<float> read_draco_attribute(Source& source, draco::Mesh& mesh, const JsonValue& id,
                                        const tinygltf::Accessor& accessor) {
  const int index = mesh.GetAttributeIdByUniqueId(id.integer<std::uint32_t>());
  if (index < 0) id.fail("the Draco data has no attribute with this id");
  draco::PointAttribute& attribute = *mesh.attribute(index);
  const std::size_t components = component_count(accessor);
  if (attribute.num_components() != components)
    id.fail("the Draco attribute and its accessor differ in type");
  attribute.set_normalized(false);

  source.reserve(mesh.num_points() * components * sizeof(float), id);
  std::vector<float> numbers;
  std::array<float, 16> element{};
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    const bool mapped = attribute.is_mapping_identity() || point.value() < attribute.indices_map_size();
    if (!mapped || attribute.mapped_index(point).value() >= attribute.size() ||
        !attribute.ConvertValue(attribute.mapped_index(point), element.data())) {
      id.fail("the Draco data is corrupt");
    }
    for (std::size_t component = 0; component < components; ++component) {
      if (!std::isfinite(element.at(component)))
        id.fail(fmt::format("element {} is not a finite number", point.value()));
      numbers.push_back(static_cast<float>(dequantized(element.at(component), accessor)));
    }
  }
  return numbers;
}

}  // namespace

DracoMesh decode_draco(Source& source, const tinygltf::Primitive& primitive, const JsonValue& compression) {
  const std::string_view bytes = source.view(
      checked_index(compression.at("bufferView"), source.parsed.bufferViews.size(), "bufferViews"));
  reserve_draco_counts(source, bytes, compression);
  const std::unique_ptr<draco::Mesh> mesh = run_draco(bytes, compression);
  DracoMesh decoded{.vertices = mesh->num_points()};
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(face)) decoded.indices.push_back(corner.value());
  }
  for (const JsonValue& id : compression.at("attributes").members()) {
    const auto accessor = primitive.attributes.find(id.key());
    if (accessor == primitive.attributes.end() || id.key() == "NORMAL" || id.key() == "TANGENT") continue;
    decoded.attributes[id.key()] =
        read_draco_attribute(source, *mesh, id, source.parsed.accessors[accessor->second]);
  }
  return decoded;
}

}  // namespace shadowbench::gltf
