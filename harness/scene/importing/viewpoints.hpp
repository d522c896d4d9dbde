// Finding places from which a model's contents, and above all what moves, can be seen.
#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "scene/importing/model_sweep.hpp"
#include "scene/importing/posed_surfaces.hpp"

namespace shadowbench {

/// A fixed number of points on the model stand for all of it, so the search costs the same at any size.
class Viewpoints {
 public:
  static constexpr std::size_t MAX_SAMPLES = 256;
  using Samples = std::bitset<MAX_SAMPLES>;

  struct Viewpoint {
    glm::dvec3 position{0};
    Samples seen;
  };

  /// Both must outlive this. `first` is frame 0.
  Viewpoints(const ModelSweep& sweep, const PosedSurfaces& first, std::uint32_t last_frame);

  [[nodiscard]] Viewpoint from(const glm::dvec3& position) const;
  /// Whether it sees a fair share of the contents and of what moves, or nearly as much as any place inside.
  [[nodiscard]] bool is_good(const Viewpoint& viewpoint);
  /// Places among the contents that see the most of what `kept` do not, best first.
  [[nodiscard]] std::vector<Viewpoint> add_to(const std::vector<Viewpoint>& kept);
  /// The distance to all that it sees, wherever that moves.
  [[nodiscard]] double reach(const Viewpoint& viewpoint) const;
  /// The middle of what it sees.
  [[nodiscard]] glm::dvec3 focus(const Viewpoint& viewpoint) const;
  /// The place inside, away from `lights`, that sees the most when it looks at its focus().
  [[nodiscard]] std::optional<Viewpoint> best_camera(const std::vector<glm::dvec3>& lights);
  /// The node that keeps nearly all of the contents from light that travels this way, if one does.
  [[nodiscard]] std::optional<std::uint32_t> blocker(const glm::dvec3& direction) const;

 private:
  enum class Group : std::uint8_t { moving, still, shell };

  struct Sample {
    const PosedSurfaces* pose = nullptr;
    std::uint32_t piece = 0;
    glm::dvec3 point{0};
    Group group = Group::still;
    /// All sum to 1.
    double weight = 0;

    [[nodiscard]] const PosedSurfaces::Piece& on() const { return pose->pieces()[piece]; }
  };

  void add_samples(const PosedSurfaces& pose, Group group, std::uint32_t most);
  [[nodiscard]] Samples of_group(Group group) const;
  [[nodiscard]] double weight(const Samples& samples) const;
  [[nodiscard]] std::optional<glm::dvec3> place_near(const Sample& sample, std::uint32_t attempt) const;
  const std::vector<Viewpoint>& inside();

  const ModelSweep& sweep_;
  std::deque<PosedSurfaces> later_poses_;
  std::vector<Sample> samples_;
  std::optional<std::vector<Viewpoint>> inside_;
};

}  // namespace shadowbench
