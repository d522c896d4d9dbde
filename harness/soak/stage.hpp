#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "scene/dice.hpp"
#include "soak/draft.hpp"

namespace shadowbench::soak {

/// The scene of an episode as it is being invented, with the random values that suit it. Most values are
/// ordinary, so that edits show in the maps. How many are extreme differs from one episode to the next.
class Stage {
 public:
  Stage(Dice thrown, std::uint32_t largest_face);

  Dice dice;
  Draft scene;
  /// Edits that finish what an earlier one began. Each takes a step of its own.
  std::deque<std::function<void()>> sequel;

  /// Any entry of a table, and often the one last chosen, so that edits build on each other.
  std::optional<Key> choose(Section section);
  /// Makes a random entry of a table.
  Key add(Section section);
  [[nodiscard]] bool is_spot(Key light) const;

  /// Whether the next value should be an extreme one.
  bool extreme() { return dice.one_in(extreme_odds_); }
  /// The size of an ordinary caster.
  [[nodiscard]] float unit() const { return unit_; }

  std::uint32_t face_size();
  /// Layers, or a caster mask.
  std::uint32_t layer_bits();
  Motion motion();
  /// From a fraction of a texel to the size of a caster.
  glm::vec3 nudge();

  /// In or at the edge of what some light sees.
  Transform placement();
  Placements placements(std::uint32_t count);
  Value mesh();
  Numbers positions(std::size_t vertices);
  Numbers numbers(std::size_t count, double least, double most);
  Numbers indices(std::size_t vertices);
  /// Sets the pixels of a texture, and its size if it has none or is to be `resized`.
  void paint(Key texture, bool resized);

  glm::vec3 light_position();
  glm::vec3 light_direction();
  float light_range();
  float outer_angle();

 private:
  glm::vec3 caster_position();
  glm::vec3 caster_scale();
  Entry new_mesh();
  Entry new_material();
  Entry new_caster(Section section);
  Entry new_light();

  std::uint32_t largest_face_;
  std::uint32_t extreme_odds_;
  float unit_;
  glm::vec3 origin_{0};
  std::array<std::uint32_t, SECTIONS.size()> serials_{};
  std::array<Key, SECTIONS.size()> last_chosen_{};
};

}  // namespace shadowbench::soak
