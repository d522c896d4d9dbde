// The things that a scene's lights see, with what a step needs in order to edit them and to put them back.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/script.hpp"
#include "stir/sights.hpp"

namespace shadowbench {

/// The object whose fields place a caster: itself, or the imported node of its block or skin.
struct Mover {
  std::string name;
  /// The fields' present values. An imported node's rotation is not known.
  Transform local;
  /// Turns an offset in the world into one of `local.position`.
  glm::dmat3 from_world{1};
  /// The fields as the scenario has them. Without a value, an imported node has its file's.
  std::optional<glm::vec3> position;
  std::optional<glm::vec3> rotation;
  std::optional<glm::vec3> scale;
};

struct SeenCaster {
  Sight sight;
  /// "objects" or "blocks", and its entry there.
  std::string table;
  std::string name;
  Drawable drawable;
  /// Nothing for an instance of a block that is not imported.
  std::optional<Mover> mover;
  /// From the sight's eye to the point that it sees.
  glm::dvec3 ray{0};
};

/// A scenario on its last frame.
class SeenScene {
 public:
  explicit SeenScene(const std::shared_ptr<const Scenario>& scenario);

  [[nodiscard]] const WorldState& state() const { return state_; }
  /// One for each sight, so a caster is listed for each face that shows it. Empty if no light sees anything.
  [[nodiscard]] const std::vector<SeenCaster>& casters() const { return casters_; }
  [[nodiscard]] const LightState& light_of(const SeenCaster& caster) const {
    return state_.lights[caster.sight.light];
  }
  /// Whether it has a camera, and a sun, culled lights or levels of detail that depend on that.
  [[nodiscard]] bool follows_camera() const { return follows_camera_; }
  /// No name in any of the scenario's tables starts with it.
  [[nodiscard]] const std::string& free_prefix() const { return free_prefix_; }

 private:
  WorldState state_;
  std::vector<SeenCaster> casters_;
  bool follows_camera_ = false;
  std::string free_prefix_ = "stirred";
};

}  // namespace shadowbench
