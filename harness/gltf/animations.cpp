#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "gltf/accessors.hpp"
#include "gltf/readers.hpp"
#include "gltf/validate.hpp"

namespace shadowbench::gltf {
namespace {

/// In the order of Property.
constexpr std::array<std::string_view, 4> PROPERTY_NAMES = {"translation", "rotation", "scale", "weights"};

void read_keys(Source& source, const tinygltf::AnimationSampler& sampler, const JsonValue& json,
               std::size_t width, Channel& channel) {
  if (sampler.interpolation == "STEP") channel.interpolation = Interpolation::step;
  if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Interpolation::cubic_spline;
  channel.times = read_floats(source, sampler.input, 1);
  if (channel.times.empty() || !std::ranges::is_sorted(channel.times))
    json.at("input").fail("expected one or more times in rising order");
  channel.values = read_floats(source, sampler.output, channel.property == Property::weights ? 1 : width);
  const std::size_t needed =
      channel.times.size() * width * (channel.interpolation == Interpolation::cubic_spline ? 3 : 1);
  if (channel.values.size() != needed) {
    json.at("output").fail(fmt::format("{} keys need {} numbers, found {}", channel.times.size(), needed,
                                       channel.values.size()));
  }
}

}  // namespace

Animation read_animation(Source& source, std::size_t index, const std::vector<std::uint32_t>& node_places,
                         const Model& model) {
  const tinygltf::Animation& parsed = source.parsed.animations[index];
  const std::vector<JsonValue> channels = source.json("animations", index).at("channels").items();
  const std::vector<JsonValue> samplers = source.json("animations", index).at("samplers").items();
  Animation animation{.name = source.name("animations", index, "animation")};
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const tinygltf::AnimationChannel& target = parsed.channels.at(i);
    const std::uint32_t sampler = checked_index(channels[i].at("sampler"), samplers.size(), "samplers");
    const auto* property = std::ranges::find(PROPERTY_NAMES, std::string_view(target.target_path));
    if (property == PROPERTY_NAMES.end() || target.target_node < 0) {
      source.note(
          "animation channels other than a node's translation, rotation, scale and weights are skipped");
      continue;
    }
    Channel channel{node_places[target.target_node],
                    static_cast<Property>(property - PROPERTY_NAMES.begin())};
    const Node& node = model.nodes[channel.node];
    std::size_t width = channel.property == Property::rotation ? 4 : 3;
    if (channel.property == Property::weights) {
      width = node.rest.weights.size();
      if (width == 0) continue;  // Its mesh is not shown, or has nothing to morph.
    } else if (node.matrix) {
      channels[i].at("target").fail("an animated node cannot have a \"matrix\"");
    }
    read_keys(source, parsed.samplers.at(sampler), samplers[sampler], width, channel);
    animation.seconds = std::max<double>(animation.seconds, channel.times.back());
    animation.channels.push_back(std::move(channel));
  }
  return animation;
}

}  // namespace shadowbench::gltf
