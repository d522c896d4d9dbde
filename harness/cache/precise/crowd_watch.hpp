#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

/// Decides when so much moves that following it costs more than drawing everything, and when that is over.
/// It never affects what is right: while it sees a crowd, the policy redraws every face that has a caster.
class CrowdWatch {
 public:
  /// What a tracked frame met. A caster in view counts as often as it has faces.
  struct Counts {
    std::size_t instances = 0;
    std::size_t moved = 0;
    std::size_t lights = 0;
    std::size_t in_view = 0;
    std::size_t changed_in_view = 0;
    /// The casters of the faces that were redrawn, whole or in part.
    std::size_t in_dirty_faces = 0;
  };

  /// Fewer moved instances than this are never a crowd.
  static constexpr std::size_t LEAST_CROWD = 24;

  [[nodiscard]] bool crowded() const { return crowded_frames_ >= FRAMES_TO_STOP; }
  void reset() { crowded_frames_ = 0; }

  /// After a tracked frame.
  void count(const Counts& counts);

  /// While crowded, at the end of each frame: notes a few of the casters that were drawn.
  void take_sample(const FrameInputs& frame, std::span<const std::uint32_t> drawn);
  /// While crowded, at the start of each frame: ends the crowd if few of those have moved.
  void compare_sample(const FrameInputs& frame);

 private:
  /// One such frame may be a level that loads, and not a crowd.
  static constexpr std::uint32_t FRAMES_TO_STOP = 2;
  static constexpr std::uint32_t SAMPLE_SIZE = 32;
  /// One sample is too noisy to tell a thin crowd from a dense one.
  static constexpr std::uint32_t SAMPLES_TO_JUDGE = 16;

  struct Sampled {
    Matrix model{};
    std::uint32_t slot = 0;
    std::uint32_t mesh_generation = 0;
  };

  std::uint32_t crowded_frames_ = 0;
  /// The share of moving instances at which tracking stops paying.
  double break_even_ = 0;
  std::array<Sampled, SAMPLE_SIZE> sample_;
  std::uint32_t sampled_ = 0;
  std::uint32_t samples_compared_ = 0;
  std::uint32_t moved_in_samples_ = 0;
};

}  // namespace shadow_cache
