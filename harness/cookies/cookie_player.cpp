#include "cookies/cookie_player.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "cookies/feature_array.hpp"
#include "cookies/fill_rasterizer.hpp"

namespace shadowbench {
namespace {

/// The loader has checked that the name exists.
template <class Entry>
std::uint32_t index_named(const std::vector<Entry>& entries, const std::string& name) {
  return static_cast<std::uint32_t>(std::ranges::find(entries, name, &Entry::name) - entries.begin());
}

}  // namespace

CookiePlayer::CookiePlayer(Device& device, const FillPipeline& pipeline, ImageOfSlot image_of,
                           CookieWarning warn)
    : image_of_(std::move(image_of)),
      warn_(std::move(warn)),
      array_(std::make_unique<FeatureArray>(device)),
      rasterizer_(std::make_unique<FillRasterizer>(device, pipeline)),
      queue_(*array_, *rasterizer_, warn_) {}

CookiePlayer::~CookiePlayer() = default;

void CookiePlayer::play(const WorldState& state) {
  queue_.begin_frame();
  follow_textures(state);
  follow_lights(state);
  for (const CookieCall& call : state.cookie_calls) run_call(state, call);
  // After the calls, so that a component sees this frame's configure and is not refused for want of it.
  for (const LightState& light : state.lights) {
    if (light.cookie) run_component(state, light);
  }
  queue_.turn();
}

void CookiePlayer::follow_textures(const WorldState& state) {
  std::erase_if(textures_, [&state](const auto& entry) {
    return state.textures[entry.second.slot].name != entry.first;
  });
  for (auto& [name, known] : textures_) *known.image = image_of_(known.slot);
}

void CookiePlayer::follow_lights(const WorldState& state) {
  for (const LightState& light : state.lights) {
    Light& known = lights_[light.id];
    if (known.projected && !light.cookie) {
      known.projected.reset();
      queue_.clear(light.id);
    }
    if (std::exchange(known.hand_layer, light.cookie_layer) != light.cookie_layer) {
      queue_.point(light.id, light.cookie_layer);
    }
  }
}

void CookiePlayer::run_call(const WorldState& state, const CookieCall& call) {
  const auto id_of = [&state](const std::string& light) {
    return state.lights.at(index_named(state.lights, light)).id;
  };
  if (const auto* configure = std::get_if<CookieConfigure>(&call)) {
    queue_.configure(configure->resolution, configure->layers);
  } else if (const auto* bake = std::get_if<CookieBake>(&call)) {
    const std::string refusal = queue_.missing_layer(bake->layer);
    if (refusal.empty()) array_->bake(bake->layer, bake->color);
    note_answer("bake", bake->layer, refusal);
  } else if (const auto* fill = std::get_if<CookieFill>(&call)) {
    note_answer("fill", fill->layer, queue_.fill(request(state, *fill)).reason);
  } else if (const auto* project = std::get_if<CookieProject>(&call)) {
    note_answer("fill", project->fill.layer,
                queue_.project(id_of(project->light), request(state, project->fill)).reason);
  } else {
    queue_.clear(id_of(std::get<CookieClear>(call).light));
  }
}

void CookiePlayer::run_component(const WorldState& state, const LightState& light) {
  const TextureSlot& slot = state.textures[texture(state, light.cookie->texture).slot];
  const Projected wanted = {*light.cookie, slot.pixels, slot.live, array_->configurations()};
  const FillRequest fill = request(state, wanted.fields);
  if (std::exchange(lights_[light.id].projected, wanted) == wanted) {
    // A live texture changes faster than fills complete. One that still waits will read its newest pixels,
    // and one that was refused would only be refused again.
    if (!slot.live || queue_.waiting(light.id, fill) || !queue_.missing_layer(fill.layer).empty()) return;
  }
  note_answer("fill", fill.layer, queue_.project(light.id, fill).reason);
}

const CookiePlayer::Texture& CookiePlayer::texture(const WorldState& state, const std::string& name) {
  Texture& known = textures_[name];
  if (!known.image) {
    known.slot = index_named(state.textures, name);
    known.image = std::make_shared<CookieImage>(image_of_(known.slot));
  }
  return known;
}

FillRequest CookiePlayer::request(const WorldState& state, const CookieFill& fill) {
  return {texture(state, fill.texture).image, fill.layer, fill.gain, fill.tint};
}

void CookiePlayer::note_answer(std::string_view call, std::uint32_t layer, const std::string& refusal) {
  asked_layers_.insert(layer);
  if (refusal.empty() || !warn_) return;
  warn_(fmt::format("the {} of cookie layer {} was refused: {}", call, layer, refusal));
}

}  // namespace shadowbench
