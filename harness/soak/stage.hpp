#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "scene/dice.hpp"
#include "soak/draft.hpp"

namespace shadowbench::soak {

/// What most of a stage's casters are like.
enum class Casters : std::uint8_t {
  any,
  /// Alpha-tested, so that an edit to a material or a texture shows.
  cutouts,
  /// Seen only in part or only just, where bounds that are too tight miss them.
  marginal,
  /// Unturned and at round coordinates, as an editor leaves them, so that numbers repeat and cancel.
  on_grid,
  /// A few texels wide, under a spot that looks at the origin.
  tiny,
};

struct StageStyle {
  Casters casters = Casters::any;
  /// Keeps to a unit of 1, the origin and few extremes.
  bool ordinary = false;
};

/// The scene of an episode as it is being invented, with the random values that suit it. Most values are
/// ordinary, so that edits show in the maps. How many are extreme differs from one episode to the next.
class Stage {
 public:
  Stage(Dice thrown, std::uint32_t largest_face, StageStyle style = {});

  Dice dice;
  Draft scene;
  /// Edits that finish what an earlier one began. Each takes a step of its own.
  std::deque<std::function<void()>> sequel;

  /// Any entry of a table. Often it is the one last chosen, so that edits build on each other, and in a long
  /// table often one at its end, where a cache's room runs out.
  std::optional<Key> choose(Section section);
  /// Makes a random entry of a table.
  Key add(Section section);
  /// Puts an entry at the end of a table.
  Key add(Section section, Entry entry);
  void place(Key object, const Transform& transform);
  /// Aims a narrow spot at the origin from far away, and lines its face's sides with the objects. Each comes
  /// within a texel of showing, so that rounding decides whether it does.
  void aim_from_afar(Key spot);
  [[nodiscard]] bool is_spot(Key light) const;
  [[nodiscard]] bool is_sun(Key light) const;
  /// The scene must have a camera.
  Key add_sun();
  /// Packs the atlas. From then on every size is a power of two, and any one light fits. Call it before
  /// `add_sun`.
  void pack();
  /// Stands the camera near the middle of the stage, looking at that.
  void place_camera();
  /// Without its motion.
  [[nodiscard]] glm::vec3 camera_position() const;
  [[nodiscard]] glm::vec3 camera_forward() const;

  /// Whether the next value should be an extreme one.
  bool extreme() { return dice.one_in(extreme_odds_); }
  /// The size of an ordinary caster.
  [[nodiscard]] float unit() const { return unit_; }
  [[nodiscard]] const glm::vec3& origin() const { return origin_; }

  [[nodiscard]] std::uint32_t largest_face() const { return largest_face_; }
  std::uint32_t face_size();
  /// Of a packed atlas.
  std::uint32_t packed_size();
  /// Layers, or a caster mask.
  std::uint32_t layer_bits();
  Motion motion();
  /// From a fraction of a texel to the size of a caster.
  glm::vec3 nudge();

  /// In or at the edge of what some light sees.
  Transform placement();
  /// Beyond every ordinary light's reach.
  glm::vec3 far_away();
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
  float sun_distance();
  std::uint32_t cascade_size();
  std::uint32_t cascade_count();
  float field_of_view();

 private:
  /// A line of sight from a light, or from the camera that a sun follows. `step` is one unit of depth along
  /// it.
  struct Sight {
    glm::vec3 eye{0};
    glm::vec3 step{0};
    float range = 0;
    /// Of the face at a depth of one.
    float half_width = 0;
  };

  /// Through the point of a random face that `across` gives, in each direction from -1 to 1.
  Sight sight(const std::function<float()>& across);
  Transform marginal_placement();
  Transform tiny_placement();
  glm::vec3 caster_position();
  glm::vec3 caster_scale();
  Entry new_mesh();
  Entry new_material();
  Entry new_caster(Section section);
  Entry new_light();

  std::uint32_t largest_face_;
  bool packed_ = false;
  Casters casters_;
  std::uint32_t extreme_odds_;
  float unit_;
  glm::vec3 origin_{0};
  std::array<std::uint32_t, SECTIONS.size()> serials_{};
  std::array<Key, SECTIONS.size()> last_chosen_{};
};

}  // namespace shadowbench::soak
