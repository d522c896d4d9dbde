// Stirring: seeded edits, after a scene's own frames, to things that its lights see.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "stir/seen_scene.hpp"
#include "stir/stirred_scene.hpp"

namespace shadowbench {

/// Whether the scenario brings no test of its own: it has no steps, motion or goldens. No model has any.
bool needs_stirring(const Scenario& scenario);

/// Its scenes depend on the scenario and the arguments alone.
class Stirrer {
 public:
  Stirrer(const std::shared_ptr<const Scenario>& scenario, bool allow_outside_files);

  /// The scene on its last frame.
  [[nodiscard]] const WorldState& state() const { return seen_.state(); }
  /// If not, there is nothing to stir, and no scene may be asked for.
  [[nodiscard]] bool lights_see_anything() const { return !seen_.casters().empty(); }
  /// Whether an uncached frame is so much work that a check should play only the short round.
  [[nodiscard]] bool is_large() const;

  /// Every series of edits once: about 120 frames.
  [[nodiscard]] StirredScene full_round() const;
  /// Each kind of edit once: about fifteen.
  [[nodiscard]] StirredScene short_round() const;
  /// Series in random order, some undone late so that they overlap, until there are at least `frames`.
  [[nodiscard]] StirredScene episode(std::uint32_t seed, std::uint32_t number,
                                     std::optional<std::uint32_t> frames) const;

 private:
  [[nodiscard]] StirredScene round(bool is_short) const;

  std::uint32_t own_frames_;
  SeenScene seen_;
  std::shared_ptr<const SceneSource> source_;
};

}  // namespace shadowbench
