// What every series of stirred edits is written with.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "scene/dice.hpp"
#include "stir/seen_scene.hpp"

namespace shadowbench::stir {

using Json = nlohmann::json;

/// The shortest number that reads back as this float, held within what a scenario may say.
Json number(double value);
template <int N, class Part>
Json numbers(const glm::vec<N, Part>& vector) {
  Json array = Json::array();
  for (int part = 0; part < N; ++part) array.push_back(number(vector[part]));
  return array;
}

/// Collects the steps of one series, and makes its random choices.
class Editor {
 public:
  /// The scene must have a seen caster, and outlive the editor.
  Editor(const SeenScene& seen, Dice thrown) : scene(seen), dice(thrown) {}

  const SeenScene& scene;
  Dice dice;
  /// Each without its frame. Null stands for a still frame.
  std::vector<Json> steps;

  /// Starts the next step, and gives its patch. The reference lasts until the step after it is started.
  Json& step();
  void wait(std::size_t frames) { steps.resize(steps.size() + frames); }
  /// The patch of the latest step.
  Json& same_step() { return steps.back()["patch"]; }

  /// A seen caster that `suits`, or null. Of several, those that cover more texels are likelier.
  const SeenCaster* choose(const std::function<bool(const SeenCaster&)>& suits);
  const SeenCaster& any();
  /// One that has a mover, or null.
  const SeenCaster* movable();
  /// One that a light of this type sees, or null.
  const SeenCaster* seen_by(LightType type);
  /// A small texture's fields, with every alpha from 0 to 1 about as common.
  Json noise_texture();
  /// A name that no entry has had.
  std::string new_name();

  /// A length that spans a good part of the light's face, at the distance of `ray`.
  [[nodiscard]] double span(const SeenCaster& caster, const glm::dvec3& ray) const;
  /// For a packed atlas: a size that fits a light of any type and, where it can, is less than that of the
  /// face.
  [[nodiscard]] std::uint32_t smaller_tile(const SeenCaster& caster) const;
  /// A place between a light and what it sees, where something new is seen too. Its +z is along the ray.
  Transform place_before(const SeenCaster& caster);

  /// Patches the caster's mover, which it must have, to stand this far from where the scene has it.
  static void shift(Json& patch, const SeenCaster& caster, const glm::dvec3& offset);
  /// The same by a random offset, a `share` of the span.
  void nudge(Json& patch, const SeenCaster& caster, double share = 0.1);
  static void unshift(Json& patch, const SeenCaster& caster);

 private:
  std::uint32_t names_ = 0;
};

Json placement(const Transform& transform);
/// The light's `size` as the scenario has it.
Json own_size(const LightState& light);

/// Edits of one kind, a step each. It makes none if the scene has nothing that suits it.
struct Series {
  void (*make)(Editor&) = nullptr;
  /// Whether the short round has it, which makes each kind of edit once.
  bool essential = false;
};

/// Each puts the scene back with its last step, so what the lights see stays true for the next.
std::span<const Series> caster_series();
std::span<const Series> prop_series();
std::span<const Series> light_series();
/// Only for a scene that follows its camera.
std::span<const Series> camera_series();
/// Only for a packed atlas.
std::span<const Series> tile_series();
/// These cannot be undone, so they end an episode, in this order.
std::span<const Series> final_series();

}  // namespace shadowbench::stir
