#include "engine/playing/readings.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include <glm/geometric.hpp>

#include "engine/exchange/engine_scene.hpp"

namespace shadowbench {
namespace {

constexpr std::uint32_t READINGS_PER_RECEIVER = 3;

/// Of the lights that shine in the channel: the receiver's own, or else the nearest for its range.
const LightState* light_read(const WorldState& state, std::uint32_t own, std::uint32_t channel,
                             const glm::vec3& place) {
  const auto remoteness = [&](const LightState& light) {
    return light.id == own ? -1 : glm::distance(place, light.position) / light.range;
  };
  const LightState* best = nullptr;
  for (const LightState& light : state.lights) {
    if (light_channel(light.id) == channel && (best == nullptr || remoteness(light) < remoteness(*best)))
      best = &light;
  }
  return best;
}

std::uint32_t face_toward(const ViewGroup& views, const glm::vec3& offset) {
  const auto depth = [&](std::uint32_t face) {
    const shadow_cache::Vec3 forward = views.axes(face).forward;
    return glm::dot(offset, glm::vec3(forward[0], forward[1], forward[2]));
  };
  std::uint32_t best = 0;
  for (std::uint32_t face = 1; face < views.count; ++face) best = depth(face) > depth(best) ? face : best;
  return best;
}

std::vector<std::string>& faces_listed(std::vector<LightFaces>& lights, const std::string& name) {
  const auto found = std::ranges::find(lights, name, &LightFaces::light);
  return found != lights.end() ? found->faces : lights.emplace_back(LightFaces{name}).faces;
}

}  // namespace

Readings read_receivers(const EngineView& view, const ColorImage& picture) {
  Readings readings;
  readings.reserve(READINGS_PER_RECEIVER * view.receivers.size());
  for (const Receiver& receiver : view.receivers) {
    const Rgba& pixel = picture.at(receiver.x, receiver.y);
    for (const std::uint8_t level : {pixel.r, pixel.g, pixel.b}) readings.push_back(level);
  }
  return readings;
}

ReadingIndices differing_readings(const Readings& a, const Readings& b, int forgiven_levels) {
  ReadingIndices differing;
  for (std::uint32_t index = 0; index < a.size(); ++index) {
    if (std::abs(a[index] - b[index]) > forgiven_levels) differing.push_back(index);
  }
  return differing;
}

ReadingIndices in_shadow(const Readings& readings, const Readings& without_shadows) {
  constexpr int LEAST_DARKENING = 4;
  return differing_readings(readings, without_shadows, LEAST_DARKENING - 1);
}

std::vector<glm::dvec3> places_read(const EngineView& view, const ReadingIndices& readings) {
  std::set<std::uint32_t> receivers;
  for (const std::uint32_t reading : readings) receivers.insert(reading / READINGS_PER_RECEIVER);
  std::vector<glm::dvec3> places;
  places.reserve(receivers.size());
  for (const std::uint32_t receiver : receivers) places.push_back(view.position_of(view.receivers[receiver]));
  return places;
}

void add_faces_read(const EngineView& view, const ReadingIndices& readings, const WorldState& state,
                    const std::map<std::uint32_t, std::string>& names, std::vector<LightFaces>& faces) {
  // By position among the state's lights.
  std::map<std::size_t, std::set<std::uint32_t>> read;
  for (const std::uint32_t reading : readings) {
    const Receiver& receiver = view.receivers[reading / READINGS_PER_RECEIVER];
    const glm::vec3 place = view.position_of(receiver);
    if (const LightState* light = light_read(state, receiver.light, reading % READINGS_PER_RECEIVER, place)) {
      read[static_cast<std::size_t>(light - state.lights.data())].insert(
          face_toward(views_of(state, *light), place - light->position));
    } else {
      faces_listed(faces, names.at(receiver.light));
    }
  }
  for (const auto& [position, numbers] : read) {
    const ViewGroup views = views_of(state, state.lights[position]);
    std::vector<std::string>& listed = faces_listed(faces, state.lights[position].name);
    const std::vector<std::string> earlier = std::exchange(listed, {});
    for (std::uint32_t face = 0; face < views.count; ++face) {
      if (numbers.contains(face) || std::ranges::count(earlier, views.name(face)) > 0)
        listed.emplace_back(views.name(face));
    }
  }
}

ReadingAges::ReadingAges(std::size_t receivers, std::size_t lights)
    : lights_share_channels_(lights > READINGS_PER_RECEIVER),
      ages_(READINGS_PER_RECEIVER * receivers),
      held_(ages_.size()) {}

ReadingAges::Verdict ReadingAges::next(const Readings& right, const Readings& cached, std::uint32_t max_age) {
  Verdict verdict;
  for (std::uint32_t index = 0; index < right.size(); ++index) {
    if (cached[index] == right[index]) {
      ages_[index] = 0;
      if (!lights_share_channels_) held_[index] = right[index];
      continue;
    }
    const bool wrong = held_[index] && held_[index] != cached[index];
    verdict.stale.push_back(index);
    ++ages_[index];
    verdict.ages.add(1, ages_[index], ages_[index]);
    verdict.wrong = verdict.wrong || wrong;
    if (wrong || ages_[index] > max_age) verdict.failed.push_back(index);
  }
  return verdict;
}

void ReadingAges::forget_held_colors() {
  std::ranges::fill(held_, std::nullopt);
}

}  // namespace shadowbench
