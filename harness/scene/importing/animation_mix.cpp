#include "scene/importing/animation_mix.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {
namespace {

std::string driven_thing(const gltf::Model& model, const gltf::Channel& channel) {
  const gltf::Target target = gltf::target_of(channel.property);
  const std::string owner =
      target == gltf::Target::light
          ? fmt::format("light {}", channel.target)
          : in_quotes(target == gltf::Target::node ? model.nodes[channel.target].name
                                                   : model.materials[channel.target].name);
  return fmt::format("the {} of {}", gltf::PROPERTY_NAMES.at(static_cast<std::size_t>(channel.property)),
                     owner);
}

/// Which animation drives each number of each property.
class PropertyClaims {
 public:
  struct Outcome {
    bool drives_any = false;
    /// An earlier animation that drives some of the channel's numbers.
    std::optional<std::uint32_t> rival;
  };

  Outcome claim(const gltf::Channel& channel, std::uint32_t animation) {
    Outcome outcome;
    for (std::uint32_t number = channel.first; number < channel.first + channel.width; ++number) {
      const std::uint32_t owner =
          owners_.try_emplace({channel.property, channel.target, number}, animation).first->second;
      outcome.drives_any |= owner == animation;
      if (owner != animation) outcome.rival = owner;
    }
    return outcome;
  }

 private:
  std::map<std::tuple<gltf::Property, std::uint32_t, std::uint32_t>, std::uint32_t> owners_;
};

}  // namespace

gltf::Animation mix_animations(gltf::Model& model, std::span<const std::uint32_t> chosen) {
  constexpr std::size_t MOST_NAMED = 3;
  gltf::Animation mix;
  PropertyClaims claims;
  std::vector<std::vector<gltf::Channel>> kept;
  std::size_t losers = 0;
  for (const std::uint32_t index : chosen) {
    gltf::Animation& animation = model.animations[index];
    kept.emplace_back();
    std::string clash;
    std::size_t clashes = 0;
    for (gltf::Channel& channel : animation.channels) {
      const auto [drives_any, rival] = claims.claim(channel, index);
      if (rival && clashes++ == 0) {
        clash =
            fmt::format("the animations {} and {} both drive {}", in_quotes(model.animations[*rival].name),
                        in_quotes(animation.name), driven_thing(model, channel));
      }
      if (!drives_any) continue;
      if (channel.times.back() > mix.seconds) mix = {.name = animation.name, .seconds = channel.times.back()};
      kept.back().push_back(std::move(channel));
    }
    animation.channels.clear();
    if (clashes == 0 || ++losers > MOST_NAMED) continue;
    model.notes.push_back(
        fmt::format("{}{}; the first is taken", clash,
                    clashes > 1 ? fmt::format(", and {} more channels clash", clashes - 1) : ""));
  }
  if (losers > MOST_NAMED)
    model.notes.push_back(fmt::format("{} more animations give way to earlier ones", losers - MOST_NAMED));
  // A channel that lost only some of its morph weights is played before the one that won them.
  for (auto& channels : std::views::reverse(kept))
    std::ranges::move(channels, std::back_inserter(mix.channels));
  return mix;
}

}  // namespace shadowbench
