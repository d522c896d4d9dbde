#include "stir/editor.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "scene/limits.hpp"

namespace shadowbench::stir {

Json number(double value) {
  constexpr double MOST = scene_limits::MAGNITUDE / 2;
  const auto rounded = static_cast<float>(std::isnan(value) ? 0 : std::clamp(value, -MOST, MOST));
  return Json::parse(fmt::to_string(rounded + 0.0F));
}

Json placement(const Transform& transform) {
  return {{"position", numbers(transform.position)},
          {"rotation", numbers(transform.rotation)},
          {"scale", numbers(transform.scale)}};
}

Json own_size(const LightState& light) {
  if (light.auto_size) return "auto";
  const std::uint32_t size = light.sun ? light.sun->size : light.size;
  return size > 0 ? Json(size) : Json();
}

Json& Editor::step() {
  steps.emplace_back();
  return same_step();
}

const SeenCaster* Editor::choose(const std::function<bool(const SeenCaster&)>& suits) {
  const SeenCaster* chosen = nullptr;
  double total = 0;
  for (const SeenCaster& caster : scene.casters()) {
    if (!suits(caster)) continue;
    // By width and not by area, or it would nearly always be the floor.
    const double weight = std::sqrt(caster.sight.samples);
    total += weight;
    if (dice.between(0, 1) * total <= weight) chosen = &caster;
  }
  return chosen;
}

const SeenCaster& Editor::any() {
  return *choose([](const SeenCaster&) { return true; });
}

const SeenCaster* Editor::movable() {
  return choose([](const SeenCaster& caster) { return caster.mover.has_value(); });
}

const SeenCaster* Editor::seen_by(LightType type) {
  return choose([&](const SeenCaster& caster) { return scene.light_of(caster).type() == type; });
}

Json Editor::noise_texture() {
  const Json pattern = {{"type", "noise"}, {"count", 8}, {"seed", dice.below(1'000'000)}};
  return {{"size", {16, 16}}, {"pattern", pattern}};
}

std::string Editor::new_name() {
  return fmt::format("{}-{}", scene.free_prefix(), ++names_);
}

double Editor::span(const SeenCaster& caster, const glm::dvec3& ray) const {
  const LightState& light = scene.light_of(caster);
  const double half_angle = light.kind == LightKind::spot ? std::min(light.outer_angle, 45.0F) : 45;
  return glm::length(ray) * half_angle / 90;
}

std::uint32_t Editor::smaller_tile(const SeenCaster& caster) const {
  return std::clamp(caster.sight.face_size / 2, scene_limits::LEAST_CASCADE_SIZE,
                    scene.state().packing.value().size / 4);
}

Transform Editor::place_before(const SeenCaster& caster) {
  constexpr double CLEAR_OF_NEAR_PLANE = 0.12;
  const double share = std::max<double>(dice.between(0.45, 0.7),
                                        std::min(0.95, CLEAR_OF_NEAR_PLANE / glm::length(caster.ray)));
  const glm::dvec3 ray = caster.ray * share;
  const glm::dvec3 turn(-std::atan2(ray.y, std::hypot(ray.x, ray.z)), std::atan2(ray.x, ray.z), 0);
  return {.position = caster.sight.point - caster.ray + ray,
          .rotation = glm::round(glm::degrees(turn)),
          .scale = glm::vec3(static_cast<float>(span(caster, ray)))};
}

void Editor::shift(Json& patch, const SeenCaster& caster, const glm::dvec3& offset) {
  const Mover& mover = caster.mover.value();
  patch["objects"][mover.name]["position"] =
      numbers(glm::dvec3(mover.local.position) + mover.from_world * offset);
}

void Editor::nudge(Json& patch, const SeenCaster& caster, double share) {
  shift(patch, caster, glm::dvec3(dice.direction()) * span(caster, caster.ray) * share);
}

void Editor::unshift(Json& patch, const SeenCaster& caster) {
  const Mover& mover = caster.mover.value();
  patch["objects"][mover.name]["position"] = mover.position ? numbers(*mover.position) : Json();
}

}  // namespace shadowbench::stir
