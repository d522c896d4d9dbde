#include "check/faults/cookie_edits.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace shadowbench {
namespace {

/// By the light's id.
using KnownComponents = std::map<std::uint32_t, std::optional<CookieComponent>>;

}  // namespace

CookieEdit frozen_cookie_pixels() {
  return [first = std::map<std::string, std::shared_ptr<const ColorImage>>()](WorldState state) mutable {
    for (TextureSlot& texture : state.textures) {
      texture.pixels = first.try_emplace(texture.name, texture.pixels).first->second;
      texture.live = false;
    }
    return state;
  };
}

CookieEdit leaking_cookie_fills() {
  return [known = KnownComponents()](WorldState state) mutable {
    std::vector<std::uint32_t> layers;
    for (const CookieCall& call : state.cookie_calls) {
      if (const auto* fill = std::get_if<CookieFill>(&call)) layers.push_back(fill->layer);
      if (const auto* project = std::get_if<CookieProject>(&call)) layers.push_back(project->fill.layer);
    }
    for (const LightState& light : state.lights) {
      if (std::exchange(known[light.id], light.cookie) != light.cookie && light.cookie)
        layers.push_back(light.cookie->layer);
    }
    for (const std::uint32_t layer : layers) {
      if (layer > 0) state.cookie_calls.emplace_back(CookieBake{layer - 1, glm::vec3(1)});
    }
    return state;
  };
}

CookieEdit uncleared_cookies() {
  return [known = KnownComponents()](WorldState state) mutable {
    std::erase_if(state.cookie_calls,
                  [](const CookieCall& call) { return std::holds_alternative<CookieClear>(call); });
    for (LightState& light : state.lights) {
      std::optional<CookieComponent>& last = known[light.id];
      if (light.cookie) last = light.cookie;
      if (last && std::ranges::count(state.textures, last->texture, &TextureSlot::name) > 0)
        light.cookie = last;
    }
    return state;
  };
}

}  // namespace shadowbench
