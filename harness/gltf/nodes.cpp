#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include "gltf/accessors.hpp"
#include "gltf/pose.hpp"
#include "gltf/readers.hpp"
#include "gltf/validate.hpp"

namespace shadowbench::gltf {
namespace {

using Parents = std::vector<std::optional<std::size_t>>;

Parents find_parents(Source& source) {
  const std::vector<tinygltf::Node>& nodes = source.parsed.nodes;
  Parents parents(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const int child : nodes[index].children) {
      if (parents[child]) {
        source.json("nodes", index)
            .at("children")
            .fail(fmt::format("node {} is already a child of node {}: nodes must form a tree, with no cycle",
                              child, *parents[child]));
      }
      parents[child] = index;
    }
  }
  return parents;
}

/// None if the node lists no attribute.
std::optional<std::size_t> count_instances(Source& source, const JsonValue& attributes) {
  std::optional<std::size_t> count;
  for (const JsonValue& attribute : attributes.members()) {
    const std::size_t elements =
        source.parsed.accessors[checked_index(attribute, source.parsed.accessors.size(), "accessors")].count;
    if (count.value_or(elements) != elements)
      attribute.fail(fmt::format("{} elements for {} instances", elements, *count));
    count = elements;
  }
  return count;
}

void check_instance_total(Source& source) {
  std::uint64_t total = 0;
  for (std::size_t index = 0; index < source.parsed.nodes.size(); ++index) {
    const auto instancing = find_extension(source.json("nodes", index), "EXT_mesh_gpu_instancing");
    const int mesh = source.parsed.nodes[index].mesh;
    if (!instancing || mesh < 0) continue;
    total += count_instances(source, instancing->at("attributes")).value_or(0) *
             std::max<std::size_t>(source.parsed.meshes[mesh].primitives.size(), 1);
    if (total > MAX_INSTANCES)
      instancing->fail(fmt::format("{} instances is past the limit of {}", total, MAX_INSTANCES));
  }
}

std::shared_ptr<const std::vector<glm::mat4>> read_instances(Source& source, const JsonValue& attributes) {
  const std::optional<std::size_t> count = count_instances(source, attributes);
  if (!count) return nullptr;
  source.reserve(*count * sizeof(glm::mat4), attributes);
  const auto column = [&](std::string_view name, std::size_t components) {
    const std::optional<JsonValue> accessor = attributes.find(name);
    return accessor ? read_floats(source, accessor->integer<std::size_t>(), components)
                    : std::vector<float>();
  };
  const auto translations = grouped<glm::vec3>(column("TRANSLATION", 3));
  const auto rotations = grouped<glm::vec4>(column("ROTATION", 4));
  const auto scales = grouped<glm::vec3>(column("SCALE", 3));
  std::vector<glm::mat4> matrices;
  for (std::size_t i = 0; i < *count; ++i) {
    NodePose pose;
    if (!translations.empty()) pose.translation = translations[i];
    if (!rotations.empty()) pose.rotation = unit_quaternion(rotations[i]);
    if (!scales.empty()) pose.scale = scales[i];
    matrices.emplace_back(pose_matrix(pose));
  }
  return std::make_shared<const std::vector<glm::mat4>>(std::move(matrices));
}

Light read_light(const tinygltf::Light& parsed, const JsonValue& json) {
  Light light{.inner_angle = static_cast<float>(glm::degrees(parsed.spot.innerConeAngle)),
              .outer_angle = static_cast<float>(glm::degrees(parsed.spot.outerConeAngle))};
  if (parsed.type != "point") light.type = parsed.type == "spot" ? LightType::spot : LightType::directional;
  if (!parsed.color.empty()) light.color = glm::make_vec3(parsed.color.data());
  if (json.find("intensity")) light.intensity = static_cast<float>(parsed.intensity);
  if (parsed.range > 0) light.range = static_cast<float>(parsed.range);
  return light;
}

class NodeReader {
 public:
  NodeReader(Source& source, Model& model)
      : source_(source), model_(model), places_(source.parsed.nodes.size(), UNREAD) {
    if (const auto lights = find_extension(source.root(), "KHR_lights_punctual");
        lights && lights->find("lights"))
      lights_ = lights->at("lights").items();
  }

  std::vector<std::uint32_t> read() {
    for (std::size_t index = 0; index < lights_.size(); ++index)
      model_.lights.push_back(read_light(source_.parsed.lights.at(index), lights_[index]));
    const Parents parents = find_parents(source_);
    const std::vector<bool> listed = scene_nodes(parents);
    for (std::size_t index = 0; index < parents.size(); ++index) {
      if (!parents[index]) read_tree(index, listed);
    }
    // With one parent each, the nodes that no root reaches hang from a cycle.
    if (const auto unread = std::ranges::find(places_, UNREAD); unread != places_.end()) {
      auto looped = static_cast<std::size_t>(unread - places_.begin());
      for (std::size_t step = 0; step < parents.size(); ++step) looped = *parents[looped];
      source_.json("nodes", looped).at("children").fail("a cycle: the node is its own ancestor");
    }
    for (auto index = static_cast<std::uint32_t>(model_.nodes.size()); index-- > 0;) {
      Node& node = model_.nodes[index];
      node.end = std::max(node.end, index + 1);
      if (node.parent) model_.nodes[*node.parent].end = std::max(model_.nodes[*node.parent].end, node.end);
    }
    for (std::size_t index = 0; index < source_.parsed.skins.size(); ++index)
      model_.skins.push_back(read_skin(index));
    return places_;
  }

 private:
  static constexpr std::uint32_t UNREAD = ~0U;

  /// The nodes that the default scene lists; else the first scene's; else all roots.
  std::vector<bool> scene_nodes(const Parents& parents) {
    const std::vector<tinygltf::Scene>& scenes = source_.parsed.scenes;
    std::vector<bool> listed(parents.size(), scenes.empty());
    if (scenes.empty()) return listed;
    const int shown = std::max(source_.parsed.defaultScene, 0);
    if (scenes.size() > 1)
      source_.note(fmt::format("of its {} scenes only scene {} is imported", scenes.size(), shown));
    for (const int node : scenes[shown].nodes) listed[node] = true;
    return listed;
  }

  void read_tree(std::size_t root, const std::vector<bool>& listed) {
    std::vector<std::pair<std::size_t, std::optional<std::uint32_t>>> pending = {{root, std::nullopt}};
    while (!pending.empty()) {
      const auto [index, parent] = pending.back();
      pending.pop_back();
      places_[index] = static_cast<std::uint32_t>(model_.nodes.size());
      read_node(index, parent, listed[index] || (parent && model_.nodes[*parent].in_scene));
      const std::vector<int>& children = source_.parsed.nodes[index].children;
      for (const int child : std::views::reverse(children)) pending.emplace_back(child, places_[index]);
    }
  }

  void read_node(std::size_t index, std::optional<std::uint32_t> parent, bool in_scene) {
    const tinygltf::Node& parsed = source_.parsed.nodes[index];
    const JsonValue& json = source_.json("nodes", index);
    Node node{.name = source_.name("nodes", index, "node"),
              .parent = parent,
              .owner = places_[index],
              .in_scene = in_scene};
    if (!parsed.matrix.empty()) {
      node.matrix = glm::make_mat4(parsed.matrix.data());
      if (glm::transpose(*node.matrix)[3] != glm::dvec4(0, 0, 0, 1)) {
        const glm::dvec4 off = glm::abs(glm::transpose(*node.matrix)[3] - glm::dvec4(0, 0, 0, 1));
        if (off.x + off.y + off.z + off.w > 1e-4)
          json.at("matrix").fail("not an affine matrix in column-major order");
        node.matrix = glm::dmat4(glm::dmat4x3(*node.matrix));
      }
    }
    if (!parsed.translation.empty()) node.rest.translation = glm::make_vec3(parsed.translation.data());
    if (!parsed.rotation.empty())
      node.rest.rotation = unit_quaternion(glm::make_vec4(parsed.rotation.data()));
    if (!parsed.scale.empty()) node.rest.scale = glm::make_vec3(parsed.scale.data());
    if (in_scene && parsed.camera >= 0) node.camera = read_camera(source_.parsed.cameras[parsed.camera]);
    if (const auto light = find_extension(json, "KHR_lights_punctual"); light && in_scene)
      attach_light(light->at("light"), index, node);
    if (const auto visibility = find_extension(json, "KHR_node_visibility");
        visibility && visibility->find("visible"))
      node.rest.visible = visibility->at("visible").boolean();
    if (!in_scene && (parsed.mesh >= 0 || find_extension(json, "KHR_lights_punctual")))
      source_.note("meshes and lights outside the scene", node.name, "are skipped");
    add(std::move(node), json);
    if (in_scene && parsed.mesh >= 0) attach_mesh(parsed, json);
  }

  void add(Node node, const JsonValue& json) {
    source_.reserve(sizeof(Node) + node.name.size(), json);
    model_.nodes.push_back(std::move(node));
  }

  /// To the node added last.
  void attach_mesh(const tinygltf::Node& parsed, const JsonValue& json) {
    if (!meshes_.contains(parsed.mesh)) meshes_[parsed.mesh] = read_mesh(source_, parsed.mesh, model_);
    const std::vector<std::uint32_t>& primitives = meshes_[parsed.mesh];
    const auto owner = static_cast<std::uint32_t>(model_.nodes.size() - 1);
    const auto instancing = find_extension(json, "EXT_mesh_gpu_instancing");
    const auto instances = instancing ? read_instances(source_, instancing->at("attributes")) : nullptr;
    std::size_t targets = 0;
    for (std::uint32_t part = 0; part < primitives.size(); ++part) {
      if (part > 0) add({.parent = owner, .owner = owner, .in_scene = true}, json);
      model_.nodes[owner].parts = part;
      Node& node = model_.nodes.back();
      const Primitive& primitive = model_.primitives[primitives[part]];
      node.primitive = primitives[part];
      node.instances = instances;
      if (parsed.skin >= 0 && !primitive.influences.empty()) {
        node.skin = parsed.skin;
        const std::size_t joints = source_.parsed.skins[parsed.skin].joints.size();
        if (primitive.joints_used > joints)
          json.at("skin").fail(
              fmt::format("the mesh uses joint {}, but the skin has {}", primitive.joints_used - 1, joints));
      }
      // Each such node gets its own copy of the vertices.
      if (node.skin || !primitive.morph_offsets.empty())
        source_.reserve(primitive.positions.size() * sizeof(glm::vec3), json);
      targets = std::max(targets, primitive.morph_offsets.size());
    }
    source_.reserve(targets * sizeof(double), json);
    std::vector<double>& weights = model_.nodes[owner].rest.weights;
    weights = parsed.weights.empty() ? source_.parsed.meshes[parsed.mesh].weights : parsed.weights;
    weights.resize(targets);
  }

  std::optional<Camera> read_camera(const tinygltf::Camera& parsed) {
    if (parsed.type != "perspective") {
      source_.note("orthographic cameras are skipped");
      return std::nullopt;
    }
    const double aspect = parsed.perspective.aspectRatio;
    return Camera{glm::degrees(parsed.perspective.yfov), aspect > 0 ? std::optional(aspect) : std::nullopt};
  }

  void attach_light(const JsonValue& reference, std::size_t node_index, Node& node) {
    const std::uint32_t index = checked_index(reference, lights_.size(), "lights");
    if (model_.lights.at(index).type == LightType::directional && source_.options.version == 1) {
      source_.note("directional lights are skipped");
      return;
    }
    const std::optional<JsonValue> name = lights_[index].find("name");
    node.light = index;
    node.light_name =
        name && !name->text().empty() ? name->text() : source_.name("nodes", node_index, "light");
  }

  Skin read_skin(std::size_t index) {
    const tinygltf::Skin& parsed = source_.parsed.skins[index];
    Skin skin{.inverse_binds = std::vector(parsed.joints.size(), glm::dmat4(1))};
    for (const int joint : parsed.joints) skin.joints.push_back(places_[joint]);
    if (parsed.inverseBindMatrices < 0) return skin;
    const auto matrices = grouped<glm::mat4>(
        read_floats(source_, parsed.inverseBindMatrices, 16, {.count = skin.joints.size()}));
    if (matrices.size() < skin.joints.size()) {
      source_.json("skins", index)
          .at("inverseBindMatrices")
          .fail(fmt::format("{} matrices for {} joints", matrices.size(), skin.joints.size()));
    }
    skin.inverse_binds = std::vector<glm::dmat4>(matrices.begin(), matrices.end());
    return skin;
  }

  Source& source_;
  Model& model_;
  std::vector<std::uint32_t> places_;
  std::vector<JsonValue> lights_;
  std::map<int, std::vector<std::uint32_t>> meshes_;
};

}  // namespace

std::vector<std::uint32_t> read_nodes(Source& source, Model& model) {
  check_instance_total(source);
  return NodeReader(source, model).read();
}

}  // namespace shadowbench::gltf
