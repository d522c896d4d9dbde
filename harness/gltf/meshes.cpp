#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "gltf/accessors.hpp"
#include "gltf/readers.hpp"

namespace shadowbench::gltf {
namespace {

std::vector<std::uint32_t> triangle_list(std::vector<std::uint32_t> corners, int mode) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return corners;
  std::vector<std::uint32_t> indices;
  for (std::size_t last = 2; last < corners.size(); ++last) {
    const std::uint32_t first = corners[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : last - 2];
    const std::size_t flip = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? last % 2 : 0;
    indices.insert(indices.end(), {first, corners[last - 1 + flip], corners[last - flip]});
  }
  return indices;
}

class PrimitiveReader {
 public:
  PrimitiveReader(Source& source, const tinygltf::Primitive& parsed, const JsonValue& json)
      : source_(source), parsed_(parsed), json_(json) {
    if (const auto compression = find_extension(json, "KHR_draco_mesh_compression"))
      draco_ = decode_draco(source, parsed, *compression);
    vertices_ = draco_ ? draco_->vertices : source.parsed.accessors[parsed.attributes.at("POSITION")].count;
  }

  std::optional<Primitive> read(const Model& model) {
    Primitive primitive{.indices = read_triangles()};
    if (primitive.indices.empty()) return std::nullopt;
    narrow_to_used_vertices(primitive.indices);
    primitive.positions = grouped<glm::vec3>(attribute("POSITION", 3));
    if (parsed_.material >= 0) primitive.material = parsed_.material;
    const std::uint32_t uv_set = primitive.material ? model.materials[*primitive.material].uv_set : 0;
    primitive.uvs = grouped<glm::vec2>(attribute(fmt::format("TEXCOORD_{}", uv_set), 2));
    if (primitive.uvs.empty() && primitive.material && model.materials[*primitive.material].texture) {
      source_.note("a textured primitive lacks the UV set that its material names, and samples (0, 0)");
    }
    if (components("COLOR_0") == 4) {
      for (const glm::vec4& color : grouped<glm::vec4>(attribute("COLOR_0", 4)))
        primitive.alphas.push_back(std::clamp(color.a, 0.0F, 1.0F));
    }
    read_morph_targets(primitive);
    read_influences(primitive);
    return primitive;
  }

 private:
  std::vector<std::uint32_t> read_triangles() {
    std::vector<std::uint32_t> corners;
    if (draco_) {
      corners = std::move(draco_->indices);
    } else if (parsed_.indices >= 0) {
      corners = read_indices(source_, parsed_.indices);
    } else {
      source_.reserve(vertices_ * sizeof(std::uint32_t), json_);
      corners.resize(vertices_);
      std::iota(corners.begin(), corners.end(), 0U);
    }
    const JsonValue place = json_.find("indices").value_or(json_);
    if (!corners.empty() && std::ranges::max(corners) >= vertices_) {
      place.fail(fmt::format("the index {} is past the primitive's {} vertices", std::ranges::max(corners),
                             vertices_));
    }
    const int mode = draco_ ? TINYGLTF_MODE_TRIANGLES : parsed_.mode;
    if (mode == TINYGLTF_MODE_TRIANGLES && corners.size() % 3 != 0)
      place.fail(fmt::format("{} corners do not make whole triangles", corners.size()));
    return triangle_list(std::move(corners), mode);
  }

  /// Some exporters give all primitives one long accessor. Each would then copy it and have its bounds.
  void narrow_to_used_vertices(std::vector<std::uint32_t>& indices) {
    const auto [lowest, highest] = std::ranges::minmax(indices);
    if (draco_ || highest - lowest >= vertices_ / 2) return;
    range_ = {lowest, highest - lowest + 1};
    for (std::uint32_t& index : indices) index -= lowest;
  }

  [[nodiscard]] std::size_t components(const std::string& name) const {
    const auto found = parsed_.attributes.find(name);
    return found == parsed_.attributes.end() ? 0 : component_count(source_.parsed.accessors[found->second]);
  }

  std::vector<float> per_vertex(std::size_t accessor, std::size_t count, const JsonValue& place) {
    const std::size_t elements = source_.parsed.accessors[accessor].count;
    if (elements != vertices_) place.fail(fmt::format("{} elements for {} vertices", elements, vertices_));
    return read_floats(source_, accessor, count, range_);
  }

  /// Empty if the primitive has no such attribute.
  std::vector<float> attribute(const std::string& name, std::size_t count) {
    if (components(name) == 0) return {};
    const JsonValue place = json_.at("attributes").at(name);
    if (components(name) != count)
      place.fail(fmt::format("expected {} numbers to a vertex, found {}", count, components(name)));
    if (draco_ && draco_->attributes.contains(name)) return std::move(draco_->attributes[name]);
    return per_vertex(parsed_.attributes.at(name), count, place);
  }

  void read_morph_targets(Primitive& primitive) {
    if (parsed_.targets.empty()) return;
    const std::vector<JsonValue> places = json_.at("targets").items();
    for (std::size_t i = 0; i < parsed_.targets.size(); ++i) {
      std::vector<glm::vec3>& offsets = primitive.morph_offsets.emplace_back();
      for (const auto& [name, accessor] : parsed_.targets[i]) {
        if (name == "POSITION") offsets = grouped<glm::vec3>(per_vertex(accessor, 3, places[i].at(name)));
        if (name.starts_with("TEXCOORD") || name.starts_with("COLOR"))
          source_.note("morphing of UVs and colours is skipped");
      }
    }
  }

  void read_influences(Primitive& primitive) {
    constexpr std::size_t PER_SET = 4;
    constexpr float MAX_JOINT = 65535;
    std::size_t sets = 0;
    while (components(fmt::format("JOINTS_{}", sets)) != 0) ++sets;
    source_.reserve(primitive.positions.size() * sets * PER_SET * sizeof(Influence), json_);
    primitive.influences.resize(primitive.positions.size() * sets * PER_SET);
    for (std::size_t set = 0; set < sets; ++set) {
      const std::vector<float> joints = attribute(fmt::format("JOINTS_{}", set), PER_SET);
      const std::vector<float> weights = attribute(fmt::format("WEIGHTS_{}", set), PER_SET);
      if (weights.empty()) json_.at("attributes").fail(fmt::format("JOINTS_{0} needs WEIGHTS_{0}", set));
      for (std::size_t i = 0; i < joints.size(); ++i) {
        if (weights[i] == 0) continue;
        if (joints[i] < 0 || joints[i] > MAX_JOINT)
          json_.at("attributes").fail(fmt::format("{} is not a joint's index", joints[i]));
        const auto joint = static_cast<std::uint32_t>(joints[i]);
        primitive.influences[(i / PER_SET * sets + set) * PER_SET + i % PER_SET] = {joint, weights[i]};
        primitive.joints_used = std::max(primitive.joints_used, joint + 1);
      }
    }
  }

  Source& source_;
  const tinygltf::Primitive& parsed_;
  JsonValue json_;
  std::optional<DracoMesh> draco_;
  std::size_t vertices_ = 0;
  ElementRange range_;
};

}  // namespace

std::vector<std::uint32_t> read_mesh(Source& source, std::size_t mesh, Model& model) {
  const std::vector<JsonValue> json = source.json("meshes", mesh).at("primitives").items();
  const std::string name = source.name("meshes", mesh, "mesh");
  std::vector<std::uint32_t> places;
  for (std::size_t index = 0; index < json.size(); ++index) {
    const tinygltf::Primitive& parsed = source.parsed.meshes[mesh].primitives.at(index);
    if (parsed.mode < TINYGLTF_MODE_TRIANGLES) {
      source.note("points and lines cast no shadows and are skipped");
      continue;
    }
    std::optional<Primitive> primitive;
    if (parsed.attributes.contains("POSITION"))
      primitive = PrimitiveReader(source, parsed, json[index]).read(model);
    if (!primitive) {
      source.note("primitives with no triangles are skipped");
      continue;
    }
    primitive->name = places.empty() ? name : fmt::format("{}/{}", name, places.size());
    places.push_back(static_cast<std::uint32_t>(model.primitives.size()));
    model.primitives.push_back(std::move(*primitive));
  }
  return places;
}

}  // namespace shadowbench::gltf
