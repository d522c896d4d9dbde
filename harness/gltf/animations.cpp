#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include <fmt/format.h>

#include "gltf/accessors.hpp"
#include "gltf/readers.hpp"
#include "gltf/validate.hpp"
#include "io/text.hpp"

namespace shadowbench::gltf {
namespace {

struct Field {
  /// The pointer of KHR_animation_pointer is the array, an index, and the rest.
  std::string_view array;
  std::string_view rest;
  Property property;
  /// 0 for as many as the mesh has morph targets.
  std::uint32_t width;
};

constexpr std::string_view NODES = "/nodes/";
constexpr std::string_view MESHES = "/meshes/";
constexpr std::string_view LIGHTS = "/extensions/KHR_lights_punctual/lights/";
constexpr std::string_view MATERIALS = "/materials/";

constexpr std::array<Field, 16> FIELDS = {{
    {NODES, "/translation", Property::translation, 3},
    {NODES, "/rotation", Property::rotation, 4},
    {NODES, "/scale", Property::scale, 3},
    {NODES, "/weights", Property::weights, 0},
    {MESHES, "/weights", Property::weights, 0},
    {NODES, "/extensions/KHR_node_visibility/visible", Property::visible, 1},
    {LIGHTS, "/color", Property::color, 3},
    {LIGHTS, "/intensity", Property::intensity, 1},
    {LIGHTS, "/range", Property::range, 1},
    {LIGHTS, "/spot/innerConeAngle", Property::inner_angle, 1},
    {LIGHTS, "/spot/outerConeAngle", Property::outer_angle, 1},
    {MATERIALS, "/alphaCutoff", Property::alpha_cutoff, 1},
    {MATERIALS, "/pbrMetallicRoughness/baseColorFactor", Property::base_color, 4},
    {MATERIALS, "/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
     Property::uv_offset, 2},
    {MATERIALS, "/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation",
     Property::uv_rotation, 1},
    {MATERIALS, "/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/scale",
     Property::uv_scale, 2},
}};

/// Drops `prefix` from the text's front, if it is there.
bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_index(std::string_view& text, std::uint32_t& index) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

struct Pointee {
  Field field;
  /// In the file's array.
  std::uint32_t index = 0;
  std::optional<std::uint32_t> single_weight;
};

std::optional<Pointee> parse_pointer(std::string_view pointer) {
  for (const Field& field : FIELDS) {
    std::string_view text = pointer;
    Pointee pointee{field};
    if (!take_prefix(text, field.array) || !take_index(text, pointee.index) || !take_prefix(text, field.rest))
      continue;
    if (field.property == Property::weights && take_prefix(text, "/") &&
        !take_index(text, pointee.single_weight.emplace()))
      continue;
    if (text.empty()) return pointee;
  }
  return std::nullopt;
}

/// Such as "normalTexture/scale" of "/materials/3/normalTexture/scale".
std::string_view after_last_index(std::string_view pointer) {
  const std::size_t slash = pointer.find('/', pointer.find_last_of("0123456789"));
  return slash == std::string_view::npos ? pointer : pointer.substr(slash + 1);
}

bool hides_node(const JsonValue& extension) {
  const std::optional<JsonValue> pointer = extension.find("pointer");
  return pointer && pointer->kind() == JsonKind::text && pointer->text().ends_with("/visible");
}

class AnimationReader {
 public:
  AnimationReader(Source& source, const std::vector<std::uint32_t>& node_places, const Model& model)
      : source_(source), node_places_(node_places), model_(model) {
    for (std::size_t index = 0; index < node_places.size(); ++index) {
      const tinygltf::Node& node = source.parsed.nodes[index];
      if (node.mesh >= 0 && node.weights.empty())
        nodes_with_mesh_weights_[node.mesh].push_back(node_places[index]);
    }
  }

  Animation read(std::size_t index) {
    const tinygltf::Animation& parsed = source_.parsed.animations[index];
    const std::vector<JsonValue> channels = source_.json("animations", index).at("channels").items();
    const std::vector<JsonValue> samplers = source_.json("animations", index).at("samplers").items();
    Animation animation{.name = source_.name("animations", index, "animation")};
    for (std::size_t i = 0; i < channels.size(); ++i) {
      const std::uint32_t sampler = checked_index(channels[i].at("sampler"), samplers.size(), "samplers");
      const JsonValue place = channels[i].at("target");
      const std::optional<Pointee> pointee = find_pointee(parsed.channels.at(i), place);
      if (!pointee) continue;
      for (const std::uint32_t target : targets(*pointee, place)) {
        Channel channel = unkeyed_channel(*pointee, target, place);
        if (channel.width == 0) continue;  // Its mesh is not shown, or has nothing to morph.
        read_keys(parsed.samplers.at(sampler), samplers[sampler], channel);
        animation.seconds = std::max<double>(animation.seconds, channel.times.back());
        animation.channels.push_back(std::move(channel));
      }
    }
    return animation;
  }

 private:
  std::optional<Pointee> find_pointee(const tinygltf::AnimationChannel& parsed, const JsonValue& target) {
    std::string pointer = fmt::format("/nodes/{}/{}", parsed.target_node, parsed.target_path);
    const auto extension =
        parsed.target_path == "pointer" ? find_extension(target, "KHR_animation_pointer") : std::nullopt;
    if (extension && !source_.options.reads_pointers && !hides_node(*extension)) {
      source_.note("the animation channels of KHR_animation_pointer are skipped");
      return std::nullopt;
    }
    if (extension) pointer = extension->at("pointer").text();
    std::optional<Pointee> pointee = parse_pointer(pointer);
    // Each kind is named, since only the user knows whether one matters.
    if (!pointee)
      source_.note(
          fmt::format("animation channels that drive {} are skipped", in_quotes(after_last_index(pointer))));
    return pointee;
  }

  std::vector<std::uint32_t> targets(const Pointee& pointee, const JsonValue& place) {
    const auto checked = [&](std::size_t count, std::string_view array) {
      if (pointee.index >= count)
        place.fail(fmt::format("the pointer's index {} is out of range: there are {} {}", pointee.index,
                               count, array));
      return pointee.index;
    };
    if (pointee.field.array == NODES) return {node_places_[checked(node_places_.size(), "nodes")]};
    if (pointee.field.array == MESHES)
      return nodes_with_mesh_weights_[checked(source_.parsed.meshes.size(), "meshes")];
    if (pointee.field.array == LIGHTS) return {checked(model_.lights.size(), "lights")};
    return {checked(model_.materials.size(), "materials")};
  }

  [[nodiscard]] Channel unkeyed_channel(const Pointee& pointee, std::uint32_t target,
                                        const JsonValue& place) const {
    Channel channel{.target = target, .property = pointee.field.property, .width = pointee.field.width};
    if (channel.property <= Property::scale && model_.nodes[target].matrix)
      place.fail("an animated node cannot have a \"matrix\"");
    if (channel.property != Property::weights) return channel;
    channel.width = static_cast<std::uint32_t>(model_.nodes[target].rest.weights.size());
    if (!pointee.single_weight || channel.width == 0) return channel;
    if (*pointee.single_weight >= channel.width)
      place.fail(
          fmt::format("the weight {} is out of range: there are {}", *pointee.single_weight, channel.width));
    channel.first = *pointee.single_weight;
    channel.width = 1;
    return channel;
  }

  void read_keys(const tinygltf::AnimationSampler& sampler, const JsonValue& json, Channel& channel) {
    if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Interpolation::cubic_spline;
    if (sampler.interpolation == "STEP" || channel.property == Property::visible)
      channel.interpolation = Interpolation::step;
    channel.times = read_floats(source_, sampler.input, 1);
    if (channel.times.empty() || !std::ranges::is_sorted(channel.times))
      json.at("input").fail("expected one or more times in rising order");
    channel.values =
        read_floats(source_, sampler.output, channel.property == Property::weights ? 1 : channel.width);
    const std::size_t needed =
        channel.times.size() * channel.width * (channel.interpolation == Interpolation::cubic_spline ? 3 : 1);
    if (channel.values.size() != needed) {
      json.at("output").fail(fmt::format("{} keys need {} numbers, found {}", channel.times.size(), needed,
                                         channel.values.size()));
    }
  }

  Source& source_;
  const std::vector<std::uint32_t>& node_places_;
  const Model& model_;
  /// By mesh: the nodes that have no weights of their own.
  std::map<std::size_t, std::vector<std::uint32_t>> nodes_with_mesh_weights_;
};

}  // namespace

void read_animations(Source& source, const std::vector<std::uint32_t>& node_places, Model& model) {
  AnimationReader reader(source, node_places, model);
  for (std::size_t index = 0; index < source.parsed.animations.size(); ++index)
    model.animations.push_back(reader.read(index));
}

}  // namespace shadowbench::gltf
